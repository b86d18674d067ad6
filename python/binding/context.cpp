#include "context.hpp"
#include "interrupt.hpp"
#include "topics.hpp"

#include <utility>

namespace {

// Taking the GIL from a busy thread takes 5 ms, so a call does not ask for it at every step.
constexpr std::chrono::milliseconds SIGNAL_INTERVAL{100};

PyObject *exception_for(graph_status status) {
    switch (status) {
    case GRAPH_ERROR_ARGUMENT:
    case GRAPH_ERROR_DATA:
        return PyExc_ValueError;
    case GRAPH_ERROR_MEMORY:
        return PyExc_MemoryError;
    case GRAPH_ERROR_IO:
        return PyExc_OSError;
    case GRAPH_ERROR_UNSUPPORTED:
        return PyExc_NotImplementedError;
    case GRAPH_ERROR_CANCELLED:
        return PyExc_KeyboardInterrupt;
    default:
        return PyExc_RuntimeError;
    }
}

void handle_signals() {
    if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
    }
}

void set_limits(Context &context, int threads, int64_t memory) {
    context.check(graph_context_set_threads(context.raw, threads));
    // What earlier calls left in this context, such as an index, does not count against this one.
    int64_t limit = memory > 0 ? memory + graph_context_memory_used(context.raw) : 0;
    context.check(graph_context_set_memory_limit(context.raw, limit));
}

nb::list describe_gpus(Context &context) {
    int32_t count = 0;
    graph_status status = graph_device_count(context.raw, &count);
    context.check(status == GRAPH_ERROR_DEVICE ? GRAPH_OK : status);
    nb::list gpus;
    for (int32_t index = 0; index < count; index++) {
        graph_device_info info{};
        info.size = sizeof info;
        context.call(graph_device_describe, index, &info);
        gpus.append(nb::make_tuple(nb::str(info.name), info.memory_bytes,
                                   nb::make_tuple(info.capability_major, info.capability_minor),
                                   info.multiprocessors));
    }
    return gpus;
}

nb::str decode(std::string_view text, const char *errors) {
    auto length = static_cast<Py_ssize_t>(text.size());
    PyObject *decoded = PyUnicode_DecodeUTF8(text.data(), length, errors);
    if (!decoded) {
        throw nb::python_error();
    }
    return nb::steal<nb::str>(decoded);
}

} // namespace

nb::str decode_name(std::string_view text) {
    return decode(text, "surrogateescape");
}

nb::str decode_message(std::string_view text) {
    return decode(text, "replace");
}

Context::Context(const std::string &device) {
    if (graph_context_create(&raw) != GRAPH_OK) {
        throw std::bad_alloc();
    }
    std::unique_ptr<graph_context, void (*)(graph_context *)> guard(raw, graph_context_destroy);
    check(graph_context_set_device(raw, device.c_str()));
    check(graph_context_set_progress(raw, on_progress, this));
    guard.release();
}

Context::~Context() {
    graph_context_destroy(raw);
}

void Context::check(graph_status status) const {
    if (status != GRAPH_OK) {
        PyErr_SetObject(exception_for(status), decode_message(graph_context_error(raw)).ptr());
        throw nb::python_error();
    }
}

void Context::run(const std::function<graph_status()> &call) {
    graph_status status = GRAPH_OK;
    {
        Interrupt interrupt(interruptible ? raw : nullptr, cancelled);
        handle_signals();
        next_signal_check = std::chrono::steady_clock::now() + SIGNAL_INTERVAL;
        nb::gil_scoped_release release;
        status = call();
    }
    if (raised) {
        std::rethrow_exception(std::exchange(raised, nullptr));
    }
    handle_signals();
    check(status);
}

bool Context::call_back(const std::function<void()> &python) noexcept {
    if (raised) {
        return false;
    }
    nb::gil_scoped_acquire acquire;
    try {
        handle_signals();
        python();
    } catch (const std::exception &) {
        raised = std::current_exception();
        cancelled = true;
        graph_context_cancel(raw);
    }
    return !raised;
}

void Context::on_progress(void *user, const char *step, double done) {
    Context &context = *static_cast<Context *>(user);
    auto now = std::chrono::steady_clock::now();
    if (!context.progress.is_none()) {
        context.call_back([&] { context.progress(step, done); });
    } else if (context.on_main_thread && now >= context.next_signal_check) {
        context.next_signal_check = now + SIGNAL_INTERVAL;
        context.call_back([] {});
    }
}

void bind_context(nb::module_ &module) {
    nb::class_<Context>(module, "Context")
        .def(nb::init<const std::string &>())
        .def_rw("progress", &Context::progress, nb::for_setter(nb::arg().none()))
        .def_rw("on_main_thread", &Context::on_main_thread)
        .def_rw("interruptible", &Context::interruptible)
        .def_ro("cancelled", &Context::cancelled)
        .def_prop_ro("device", [](Context &context) { return graph_context_device(context.raw); })
        .def_prop_ro("memory_used",
                     [](Context &context) { return graph_context_memory_used(context.raw); })
        .def_prop_ro("memory_peak",
                     [](Context &context) { return graph_context_memory_peak(context.raw); })
        .def("open", [](Context &context) { context.call(graph_context_open); })
        .def("trim", [](Context &context) { context.call(graph_context_trim); })
        .def("set_limits", set_limits)
        .def("describe_gpus", describe_gpus);
}
