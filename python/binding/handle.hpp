// How Python holds the library's objects. Whatever borrows from an object shares its ownership, so
// Python may drop them in any order.
#pragma once

#include <graph/graph.h>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cstring>
#include <memory>
#include <vector>

namespace nb = nanobind;

using Owner = std::shared_ptr<const void>;

// An array, and whatever must stay alive for its memory to be valid.
struct View {
    graph_array array;
    Owner owner;
};

// One of the library's objects. A `part` of it keeps the whole object alive.
template <class Object>
struct Handle {
    std::shared_ptr<const Object> object;

    const Object *get() const {
        return object.get();
    }

    template <class Part>
    Handle<Part> part(const Part *inner) const {
        return {{object, inner}};
    }
};

using Csr = Handle<graph_csr>;
using Lists = Handle<graph_lists>;
using Matrix = Handle<graph_matrix>;
using Network = Handle<graph_network>;
using Partition = Handle<graph_partition>;
using Pca = Handle<graph_pca>;
using Pipeline = Handle<graph_pipeline>;
using Table = Handle<graph_table>;

// The library's options, with the arrays that they point to.
template <class Fields>
struct Options {
    Fields fields;
    std::shared_ptr<const View> arrays[2];

    const graph_array *keep(int slot, const std::optional<View> &view) {
        arrays[slot] = view ? std::make_shared<const View>(*view) : nullptr;
        return view ? &arrays[slot]->array : nullptr;
    }
};

using BetweennessOptions = Options<graph_betweenness_options>;
using CommunityOptions = Options<graph_community_options>;
using KnnOptions = Options<graph_knn_options>;
using PagerankOptions = Options<graph_pagerank_options>;

template <class Object>
const Object *or_null(const std::optional<Handle<Object>> &handle) {
    return handle ? handle->get() : nullptr;
}

inline const graph_array *or_null(const std::optional<View> &view) {
    return view ? &view->array : nullptr;
}

inline const char *or_null(const std::optional<std::string> &text) {
    return text ? text->c_str() : nullptr;
}

// The starts of texts that are each followed by a NUL.
inline std::vector<const char *> split_at_nuls(const nb::bytes &texts) {
    std::vector<const char *> starts;
    for (const char *at = texts.c_str(); at < texts.c_str() + texts.size();
         at += std::strlen(at) + 1) {
        starts.push_back(at);
    }
    return starts;
}

// Each of these turns one of the library's accessors into the getter of a property.

template <class Object, class Value>
auto value_of(Value (*accessor)(const Object *)) {
    return [accessor](const Handle<Object> &handle) { return accessor(handle.get()); };
}

template <class Object>
auto view_of(graph_array (*accessor)(const Object *)) {
    return [accessor](const Handle<Object> &handle) {
        return View{accessor(handle.get()), handle.object};
    };
}

template <class Object, class Part>
auto part_of(const Part *(*accessor)(const Object *)) {
    return [accessor](const Handle<Object> &handle) -> std::optional<Handle<Part>> {
        const Part *inner = accessor(handle.get());
        return inner ? std::optional(handle.part(inner)) : std::nullopt;
    };
}
