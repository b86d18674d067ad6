/* The contents of an HDF5 file as a tree in memory. file.h reads one, and save.h writes one. */
#pragma once

#include "io/table/ids.h"

#include <graph/array.h>

enum {
    MAX_RANK = 8,
    MAX_DEPTH = 32, /* of groups within groups */
    NODE_FAULT_BYTES = 160
};

typedef enum node_kind {
    NODE_GROUP,
    NODE_NUMBERS,
    NODE_BOOLEANS, /* as h5py stores them; they are loaded as uint8 */
    NODE_TEXTS,
    NODE_OTHER,  /* of another type, so it can be copied but not loaded */
    NODE_RECORDS /* to be written: a table whose children are its columns */
} node_kind;

typedef struct node_form {
    node_kind kind;
    graph_type type; /* of numbers */
    int32_t rank;
    int64_t shape[MAX_RANK];
    int64_t count;
    int64_t bytes; /* of all its elements in the file, before compression */
    /* Why it can be neither loaded nor copied, and what to do; or "". */
    char fault[NODE_FAULT_BYTES];
} node_form;

typedef struct node_list {
    struct hdf5_node *first;
    struct hdf5_node *last;
} node_list;

/* A group, a dataset, or an attribute of either. */
typedef struct hdf5_node {
    const char *name;
    const char *path; /* in the file that was read; NULL for a new node */
    node_form form;
    bool is_loaded; /* An attribute always is. */
    void *numbers;  /* packed */
    id_list texts;
    node_list children;
    node_list attributes;
    struct hdf5_node *next;
} hdf5_node;

#define FOR_EACH_NODE(node, list)                                                                  \
    for (hdf5_node * (node) = (list).first; (node); (node) = (node)->next)

/* These give NULL if there is no such node, or if the first argument is NULL. A child's name may
 * be a path, such as "obsm/X_pca". */
hdf5_node *node_at(const hdf5_node *group, span path);
hdf5_node *node_child(const hdf5_node *group, const char *name);
hdf5_node *node_attribute(const hdf5_node *node, const char *name);

/* The text of an attribute; empty unless it is a single string. */
span node_attribute_text(const hdf5_node *node, const char *name);

/* A loaded node's numbers, as a vector. */
graph_array node_numbers(const hdf5_node *node);

/* Appends the names of a group's children to a list for a message, each after `prefix`. */
void node_list_children(const hdf5_node *group, const char *prefix, char *text, size_t size);

void nodes_append(node_list *list, hdf5_node *node);

/* Does nothing if the list has no such node. */
void nodes_remove(node_list *list, const char *name);

/* Makes an empty group, in the place of any node of that name in the list. The name is copied. */
MUST_USE graph_status nodes_put(scope *owner, node_list *list, const char *name, hdf5_node **out);

/* These make a node a vector of values that it borrows. Numbers are packed and on the host, and
 * with `rank` 2 they are a matrix, or with 0 a scalar. */
void node_set_numbers(hdf5_node *node, graph_array numbers, int32_t rank);
void node_set_texts(hdf5_node *node, id_list texts);

/* These put a scalar in a list, as nodes_put does. The value is copied. `out` may be NULL. */
MUST_USE graph_status nodes_put_text(scope *owner, node_list *list, const char *name,
                                     const char *text, hdf5_node **out);
MUST_USE graph_status nodes_put_number(scope *owner, node_list *list, const char *name,
                                       graph_type type, const void *value, hdf5_node **out);
MUST_USE graph_status nodes_put_boolean(scope *owner, node_list *list, const char *name, bool value,
                                        hdf5_node **out);
