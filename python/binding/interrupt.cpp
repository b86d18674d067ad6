// Python's handler only sets a flag, which nothing looks at while the library works. So for the
// length of a call, a handler of ours stands in front of it.
#include "interrupt.hpp"

#include <atomic>
#include <csignal>

namespace {

std::atomic<graph_context *> running;
std::atomic<bool> fired;
// A signal may land on any thread, and the context must outlast the handlers that saw it.
std::atomic<int> handlers_at_work;
struct sigaction pythons;

void on_interrupt(int number) {
    handlers_at_work++;
    pythons.sa_handler(number);
    if (graph_context *context = running) {
        fired = true;
        graph_context_cancel(context);
    }
    handlers_at_work--;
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
    pythons = action;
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
        sigaction(SIGINT, &pythons, nullptr);
    }
    running = nullptr;
    while (handlers_at_work > 0) {
    }
    cancelled |= fired.exchange(false);
}
