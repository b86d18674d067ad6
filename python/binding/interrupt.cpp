// Python's handler only sets a flag, which nothing looks at while the library works. So during a
// call, our own handler replaces it: that one calls Python's, and then cancels the call.
#include "interrupt.hpp"

#include <atomic>
#include <csignal>

namespace {

std::atomic<graph_context *> running;
std::atomic<bool> fired;
// A handler may run on any thread, and the context must stay alive until all have returned.
std::atomic<int> active_handlers;
struct sigaction python_action;

void on_interrupt(int number) {
    active_handlers++;
    python_action.sa_handler(number);
    if (graph_context *context = running) {
        fired = true;
        graph_context_cancel(context);
    }
    active_handlers--;
}

bool is_plain_function(const struct sigaction &action) {
    return !(action.sa_flags & SA_SIGINFO) && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN;
}

} // namespace

Interrupt::Interrupt(graph_context *context, bool &cancelled) : cancelled(cancelled) {
    struct sigaction action;
    if (!context || running || sigaction(SIGINT, nullptr, &action) || !is_plain_function(action)) {
        return;
    }
    python_action = action;
    running = context;
    action.sa_handler = on_interrupt;
    sigaction(SIGINT, &action, nullptr);
    hooked = true;
}

Interrupt::~Interrupt() {
    if (!hooked) {
        return;
    }
    struct sigaction action;
    sigaction(SIGINT, nullptr, &action);
    // A callback may have set another handler meanwhile.
    if (action.sa_handler == on_interrupt) {
        sigaction(SIGINT, &python_action, nullptr);
    }
    running = nullptr;
    while (active_handlers > 0) {
    }
    cancelled |= fired.exchange(false);
}
