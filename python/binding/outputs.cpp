// Binds outputs.h.
#include "context.hpp"
#include "topics.hpp"

namespace {

// A group of output files. It is not a Handle, because it is mutable and its temporary files must
// be removed at a known moment rather than by the garbage collector.
struct Outputs {
    std::unique_ptr<graph_outputs, decltype(&graph_outputs_destroy)> group{nullptr,
                                                                           graph_outputs_destroy};

    explicit Outputs(Context &context) {
        graph_outputs *made = nullptr;
        context.check(graph_outputs_create(context.raw, &made));
        group.reset(made);
    }
};

} // namespace

void bind_outputs(nb::module_ &module) {
    nb::class_<Outputs>(module, "Outputs")
        .def(nb::init<Context &>())
        .def("discard", [](Outputs &outputs) { outputs.group.reset(); });

    module.def("set_outputs", [](Context &context, std::optional<Outputs *> outputs) {
        context.check(
            graph_context_set_outputs(context.raw, outputs ? (*outputs)->group.get() : nullptr));
    });
    module.def("commit_outputs", [](Context &context, Outputs &outputs) {
        context.call(graph_outputs_commit, outputs.group.get());
    });
}
