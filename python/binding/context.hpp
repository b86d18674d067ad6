// Runs the library's calls for Python: without the GIL, open to signals, and with failures raised.
#pragma once

#include "handle.hpp"

#include <chrono>
#include <exception>
#include <functional>

class Context {
  public:
    explicit Context(const std::string &device);
    ~Context();
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;

    graph_context *raw = nullptr;
    nb::object progress = nb::none();
    // Python runs the handlers of signals on its main thread alone.
    bool on_main_thread = false;
    // SIGINT is sure to raise KeyboardInterrupt, so it may cancel a call before Python has seen it.
    bool interruptible = false;
    // A cancellation that came too late for its call would hit the next, so such a context retires.
    bool cancelled = false;

    // Raises unless the status is GRAPH_OK.
    void check(graph_status status) const;

    void run(const std::function<graph_status()> &call);

    // Calls `function(context, arguments...)`.
    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) {
        run([&] { return function(raw, arguments...); });
    }

    // The same for a function with a last argument `out`. The result keeps `borrowed` alive.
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
    std::chrono::steady_clock::time_point next_look_at_signals;

    static void on_progress(void *user, const char *step, double done);
};

// Text from files and paths need not be UTF-8.
nb::str decode(const char *text, size_t length, const char *errors);
