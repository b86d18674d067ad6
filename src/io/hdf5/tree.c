#include "io/hdf5/tree.h"

#include <stdio.h>

static hdf5_node *find(const node_list *list, span name) {
    FOR_EACH_NODE (node, *list) {
        if (span_equal(span_of(node->name), name)) {
            return node;
        }
    }
    return NULL;
}

hdf5_node *node_at(const hdf5_node *group, span path) {
    for (const char *slash = NULL;
         group && (slash = memchr(path.at, '/', (size_t)span_length(path))); path.at = slash + 1) {
        group = find(&group->children, (span){path.at, slash});
    }
    return group ? find(&group->children, path) : NULL;
}

hdf5_node *node_child(const hdf5_node *group, const char *name) {
    return node_at(group, span_of(name));
}

hdf5_node *node_attribute(const hdf5_node *node, const char *name) {
    return node ? find(&node->attributes, span_of(name)) : NULL;
}

span node_attribute_text(const hdf5_node *node, const char *name) {
    const hdf5_node *found = node_attribute(node, name);
    return found && found->form.kind == NODE_TEXTS && found->form.count == 1
               ? id_text(&found->texts, 0, NULL)
               : span_of("");
}

graph_array node_numbers(const hdf5_node *node) {
    return graph_array_vector(node->numbers, node->form.count, node->form.type, GRAPH_HOST);
}

void node_list_children(const hdf5_node *group, const char *prefix, char *text, size_t size) {
    for (const hdf5_node *child = group ? group->children.first : NULL; child;
         child = child->next) {
        size_t length = strlen(text);
        snprintf(text + length, size - length, "%s%s%s", length > 0 ? ", " : "", prefix,
                 span_excerpt(span_of(child->name)).text);
    }
}

void nodes_append(node_list *list, hdf5_node *node) {
    node->next = NULL;
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

void nodes_remove(node_list *list, const char *name) {
    hdf5_node *next = list->first;
    *list = (node_list){0};
    while (next) {
        hdf5_node *node = next;
        next = node->next;
        if (strcmp(node->name, name) != 0) {
            nodes_append(list, node);
        }
    }
}

static graph_status copy_bytes(scope *owner, const void *bytes, size_t size, void *pointer) {
    void *copy = NULL;
    TRY(scope_new_host(owner, &copy, 1, size));
    memcpy(copy, bytes, size);
    memcpy(pointer, &copy, sizeof copy);
    return GRAPH_OK;
}

graph_status nodes_put(scope *owner, node_list *list, const char *name, hdf5_node **out) {
    *out = find(list, span_of(name));
    if (*out) {
        **out = (hdf5_node){.name = (*out)->name, .next = (*out)->next};
        return GRAPH_OK;
    }
    TRY(NEW_HOST(owner, out, 1));
    **out = (hdf5_node){0};
    TRY(copy_bytes(owner, name, strlen(name) + 1, &(*out)->name));
    nodes_append(list, *out);
    return GRAPH_OK;
}

void node_set_numbers(hdf5_node *node, graph_array numbers, int32_t rank) {
    int64_t count = numbers.rows * numbers.cols;
    node->form = (node_form){.kind = NODE_NUMBERS,
                             .type = (graph_type)numbers.type,
                             .rank = rank,
                             .shape = {numbers.rows, numbers.cols},
                             .count = count};
    node->numbers = numbers.data;
    node->is_loaded = true;
}

void node_set_texts(hdf5_node *node, id_list texts) {
    node->form =
        (node_form){.kind = NODE_TEXTS, .rank = 1, .shape = {texts.count}, .count = texts.count};
    node->texts = texts;
    node->is_loaded = true;
}

graph_status nodes_put_text(scope *owner, node_list *list, const char *name, const char *text,
                            hdf5_node **out) {
    hdf5_node *node = NULL;
    id_list texts = {.count = 1};
    const int64_t offsets[] = {0, (int64_t)strlen(text)};
    TRY(copy_bytes(owner, offsets, sizeof offsets, &texts.offsets));
    TRY(copy_bytes(owner, text, strlen(text) + 1, &texts.text));
    out = out ? out : &node;
    TRY(nodes_put(owner, list, name, out));
    node_set_texts(*out, texts);
    (*out)->form.rank = 0;
    return GRAPH_OK;
}

graph_status nodes_put_number(scope *owner, node_list *list, const char *name, graph_type type,
                              const void *value, hdf5_node **out) {
    hdf5_node *node = NULL;
    graph_array number = graph_array_vector(NULL, 1, type, GRAPH_HOST);
    TRY(copy_bytes(owner, value, graph_type_size(type), &number.data));
    out = out ? out : &node;
    TRY(nodes_put(owner, list, name, out));
    node_set_numbers(*out, number, 0);
    return GRAPH_OK;
}

graph_status nodes_put_boolean(scope *owner, node_list *list, const char *name, bool value,
                               hdf5_node **out) {
    hdf5_node *node = NULL;
    out = out ? out : &node;
    TRY(nodes_put_number(owner, list, name, GRAPH_UINT8, &(uint8_t){value}, out));
    (*out)->form.kind = NODE_BOOLEANS;
    return GRAPH_OK;
}
