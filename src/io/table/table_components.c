/* Finds a table's connected components by union-find, in nearly linear time. It works on the host
 * and on the table's own values, so that no device is opened and no value is rounded to zero. */

#include "graph/primitives/union_find.h"
#include "io/table/table_entries.h"

static const int64_t FREE_VERTICES = (int64_t)1 << 20;
static const int64_t POLL_ENTRIES = (int64_t)1 << 22;

graph_status table_drop_unused(scope *owner, graph_table *view, id_list *positions) {
    *positions = (id_list){.count = view->rows};
    if (view->rows <= 4 * view->entries + FREE_VERTICES) {
        return GRAPH_OK;
    }
    dictionary names = {.memory = owner};
    key_columns ends = {.count = 2, .length = view->entries + 1};
    for (int end = 0; end < 2; end++) {
        const int32_t *indices = end == 0 ? view->row_indices : view->col_indices;
        TRY(NEW_HOST(owner, &ends.keys[end], ends.length));
        for (int64_t at = 0; at < ends.length; at++) {
            ends.keys[end][at] = at < view->entries ? indices[at] : 0;
        }
    }
    TRY(ids_from_keys(owner, &names, &ends, positions));
    view->row_indices = ends.keys[0];
    view->col_indices = ends.keys[1];
    view->rows = view->cols = positions->count;
    return GRAPH_OK;
}

graph_status table_find_components(scope *owner, const graph_table *table, components *found) {
    int32_t *parent = NULL;
    int32_t *sizes = NULL;
    TRY(NEW_HOST(owner, &parent, table->rows));
    TRY(NEW_HOST(owner, &sizes, table->rows));
    for (int32_t vertex = 0; vertex < table->rows; vertex++) {
        parent[vertex] = vertex;
        sizes[vertex] = 0;
    }
    for (int64_t at = 0; at < table->entries; at++) {
        TRY(at % POLL_ENTRIES == 0 ? context_poll(owner->context) : GRAPH_OK);
        if (table_is_edge(table, at)) {
            union_find_join(parent, table->row_indices[at], table->col_indices[at]);
        }
    }
    union_find_flatten(parent, table->rows);
    *found = (components){.root = parent};
    for (int32_t vertex = 0; vertex < table->rows; vertex++) {
        int32_t root = parent[vertex];
        found->count += root == vertex;
        sizes[root]++;
        if (sizes[root] > found->largest_size ||
            (sizes[root] == found->largest_size && root < found->largest)) {
            found->largest = root;
            found->largest_size = sizes[root];
        }
    }
    scope_free(owner, sizes);
    return GRAPH_OK;
}
