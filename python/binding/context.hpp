// Runs the library's calls for Python. A call releases the GIL, can be interrupted by a signal, and
// raises an exception if it fails.
#pragma once

#include "handle.hpp"

#include <chrono>
#include <exception>
#include <functional>
#include <string_view>

class Context {
  public:
    explicit Context(const std::string &device);
    ~Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    graph_context *raw = nullptr;
    nb::object progress = nb::none();
    // Python runs signal handlers only on its main thread.
    bool on_main_thread = false;
    // True if SIGINT has Python's default handler, so that it may cancel the call at once.
    bool interruptible = false;
    // A cancellation that arrives too late for its call would stop the next one, so a context that
    // was cancelled is not used again.
    bool cancelled = false;

    // Raises unless the status is GRAPH_OK.
    void check(graph_status status) const;

    void run(const std::function<graph_status()> &call);

    // Calls `function(context, arguments...)`.
    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) {
        run([&] { return function(raw, arguments...); });
    }

    // Calls a function whose last argument receives a new object, which keeps `borrowed` alive.
    template <class Object, class Function, class... Arguments>
    Handle<Object> make_borrowing(Owner borrowed, void (*destroy)(Object *), Function function,
                                  Arguments... arguments) {
        Handle<Object> handle;
        run([&] {
            Object *out = nullptr;
            graph_status status = function(raw, arguments..., &out);
            handle.object.reset(out, [destroy, borrowed](Object *object) { destroy(object); });
            return status;
        });
        return handle;
    }

    template <class Object, class Function, class... Arguments>
    Handle<Object> make(void (*destroy)(Object *), Function function, Arguments... arguments) {
        return make_borrowing(nullptr, destroy, function, arguments...);
    }

    // Runs Python from one of the library's callbacks. An exception ends the call, which raises it.
    bool call_back(const std::function<void()> &python) noexcept;

  private:
    std::exception_ptr raised;
    std::chrono::steady_clock::time_point next_signal_check;

    static void on_progress(void *user, const char *step, double done);
};

// Text from files need not be UTF-8. A name keeps its invalid bytes as surrogates, so that it can
// be written back, and a message gets replacement characters.
nb::str decode_name(std::string_view text);
nb::str decode_message(std::string_view text);
