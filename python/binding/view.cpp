// Turns a DLPack capsule into a graph_array, without a copy.
#include "context.hpp"
#include "topics.hpp"

#include <nanobind/ndarray.h>

namespace {

using Tensor = nb::ndarray<nb::ro>;
using Code = nb::dlpack::dtype_code;

constexpr struct {
    graph_type type;
    Code code;
    const char *name;
} TYPES[] = {
    {GRAPH_INT8, Code::Int, "int8"},         {GRAPH_UINT8, Code::UInt, "uint8"},
    {GRAPH_INT16, Code::Int, "int16"},       {GRAPH_UINT16, Code::UInt, "uint16"},
    {GRAPH_INT32, Code::Int, "int32"},       {GRAPH_UINT32, Code::UInt, "uint32"},
    {GRAPH_INT64, Code::Int, "int64"},       {GRAPH_UINT64, Code::UInt, "uint64"},
    {GRAPH_FLOAT16, Code::Float, "float16"}, {GRAPH_FLOAT32, Code::Float, "float32"},
    {GRAPH_FLOAT64, Code::Float, "float64"}, {GRAPH_UINT8, Code::Bool, "bool"},
};

graph_type type_of(nb::dlpack::dtype dtype) {
    for (const auto &known : TYPES) {
        auto bits = static_cast<uint8_t>(8 * graph_type_size(known.type));
        if (dtype == nb::dlpack::dtype{static_cast<uint8_t>(known.code), bits, 1}) {
            return known.type;
        }
    }
    throw nb::type_error("the array's values are not real numbers; give integers or floats");
}

const char *type_name(const View &view) {
    for (const auto &known : TYPES) {
        if (known.type == view.array.type) {
            return known.name;
        }
    }
    return "";
}

// DLPack gives managed memory the index 0, so the array's owner names its GPU, or -1 for the host.
int32_t device_of(const Tensor &tensor, int owner_gpu) {
    switch (tensor.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
        return GRAPH_HOST;
    case nb::device::cuda::value:
        return GRAPH_CUDA(tensor.device_id());
    case nb::device::cuda_managed::value:
        return owner_gpu < 0 ? GRAPH_HOST : GRAPH_CUDA(owner_gpu);
    default:
        throw nb::value_error("the array is neither on the host nor on a CUDA GPU; move it there");
    }
}

void make_view(View *view, const Tensor &tensor, int owner_gpu) {
    if (tensor.ndim() != 1 && tensor.ndim() != 2) {
        throw nb::value_error("the array must have 1 or 2 dimensions");
    }
    graph_array array = graph_array_vector(tensor.data(), tensor.shape_ptr()[0],
                                           type_of(tensor.dtype()), device_of(tensor, owner_gpu));
    array.row_stride = tensor.stride(0);
    if (tensor.ndim() == 2) {
        array.cols = tensor.shape_ptr()[1];
        array.col_stride = tensor.stride(1);
    }
    new (view) View{array, std::make_shared<const Tensor>(tensor)};
}

} // namespace

void bind_view(nb::module_ &module) {
    nb::class_<View>(module, "View")
        .def("__init__", make_view)
        .def_prop_ro("rows", [](const View &view) { return view.array.rows; })
        .def_prop_ro("cols", [](const View &view) { return view.array.cols; })
        .def_prop_ro("type", type_name)
        .def_prop_ro("address",
                     [](const View &view) { return reinterpret_cast<uintptr_t>(view.array.data); });

    module.def("copy", [](Context &context, const View &from, const View &to) {
        context.call(graph_array_copy, &from.array, &to.array);
    });
}
