/* The steps of graph_table_clean. Each changes a view, which at the end takes over its arrays. */
#include "io/table/derived.h"

#include <graph/clean.h>

#include <math.h>

void graph_clean_options_init(graph_clean_options *options, size_t size) {
    graph_clean_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

/* Merges two non-zero directions of a pair, as graph_csr_symmetrize does. False on overflow. */
static bool merge_values(graph_merge merge, bool real, stored_value *into, stored_value other) {
    if (merge == GRAPH_MERGE_MEAN) {
        into->real = into->real / 2 + other.real / 2;
    } else if (merge == GRAPH_MERGE_SUM && real) {
        into->real += other.real;
        return isfinite(into->real);
    } else if (merge == GRAPH_MERGE_SUM) {
        return !__builtin_add_overflow(into->integer, other.integer, &into->integer);
    } else if ((real ? other.real > into->real : other.integer > into->integer) ==
               (merge == GRAPH_MERGE_MAX)) {
        *into = other;
    }
    return true;
}

/* Works in place. The entries must be distinct and in ORDER_BY_PAIR, and any values widened. */
static graph_status merge_pairs(graph_context *context, graph_table *view, graph_merge merge) {
    stored_value *values = view->values.data;
    int64_t kept = 0;
    for (int64_t at = 0, last = 0; at < view->entries; at = last + 1) {
        int32_t row = view->row_indices[at];
        int32_t col = view->col_indices[at];
        last = table_end_of_pair(view, at);
        bool both = last > at && table_is_edge(view, at) && table_is_edge(view, last);
        if (merge == GRAPH_MERGE_MUTUAL && !both && row != col) {
            continue;
        }
        if (values) {
            stored_value value = values[table_is_edge(view, at) ? at : last];
            if (both &&
                !merge_values(merge, view->values.type == GRAPH_FLOAT64, &value, values[last])) {
                return table_refuse_sum(context, view, at);
            }
            values[kept] = value;
        }
        view->row_indices[kept] = (int32_t)max64(row, col);
        view->col_indices[kept++] = (int32_t)min64(row, col);
    }
    table_shorten(view, kept);
    return context_poll(context);
}

graph_status table_symmetrize(scope *owner, graph_table *view, graph_merge merge) {
    if (view->imaginary.data) {
        return FAIL(owner->context, GRAPH_ERROR_DATA,
                    "%s: complex values cannot be merged; choose with --weights none|abs",
                    view->name);
    }
    if (view->symmetry == GRAPH_SYMMETRIC) {
        return GRAPH_OK;
    }
    TRY(table_make_general(owner, view));
    TRY(table_sort(owner, view, ORDER_BY_PAIR));
    TRY(table_merge_repeats(owner, view));
    if (!view->values.data && merge == GRAPH_MERGE_SUM) {
        TRY(table_give_ones(owner, view));
    }
    graph_type type = view->values.type;
    TRY(type ? elements_widen(owner, &view->values, merge == GRAPH_MERGE_MEAN) : GRAPH_OK);
    TRY(merge_pairs(owner->context, view, merge));
    view->symmetry = GRAPH_SYMMETRIC;
    return type ? elements_narrow(owner, &view->values, type) : GRAPH_OK;
}

static graph_status keep_largest_component(scope *owner, graph_table *view) {
    /* Sum the duplicates first, since entries that cancel out are no edge. */
    TRY(table_make_distinct(owner, view));
    id_list were;
    components found;
    TRY(table_drop_unused(owner, view, &were));
    TRY(table_find_components(owner, view, &found));
    int32_t *positions = NULL;
    int32_t *renumbered = found.root;
    TRY(NEW_HOST(owner, &positions, found.largest_size));
    for (int32_t vertex = 0, kept = 0; vertex < view->rows; vertex++) {
        renumbered[vertex] = found.root[vertex] == found.largest ? kept++ : DROPPED;
        if (renumbered[vertex] != DROPPED) {
            char digits[NUMBER_BYTES];
            int64_t position = 0;
            span_to_count(id_text(&were, vertex, digits), &position);
            positions[kept - 1] = (int32_t)position;
        }
    }
    TRY(table_filter(owner, view,
                     (entry_filter){.row_places = renumbered, .col_places = renumbered}));
    return table_keep_vertices(owner, view, positions, found.largest_size);
}

static graph_status drop_values(scope *owner, graph_table *view) {
    TRY(table_make_distinct(owner, view));
    TRY(table_filter(owner, view, (entry_filter){.drops_zeros = !view->holds_distances}));
    view->holds_distances = false;
    table_drop_values(owner, view);
    view->symmetry = view->symmetry == GRAPH_GENERAL ? GRAPH_GENERAL : GRAPH_SYMMETRIC;
    table_forget_ambiguity(view);
    return GRAPH_OK;
}

static graph_status run_steps(scope *owner, graph_table *view, const graph_clean_options *options) {
    if (options->transpose) {
        TRY(table_transpose(owner, view));
    }
    TRY(table_set_labels(owner->context, view, options->labels));
    if (options->drop_values || options->drop_loops || options->symmetrize ||
        options->largest_component) {
        TRY(table_check_square(owner->context, view, "a graph"));
        TRY(table_make_sparse(owner, view));
    }
    if (options->drop_values) {
        TRY(drop_values(owner, view));
    }
    if (options->drop_loops) {
        TRY(table_filter(owner, view, (entry_filter){.drops_loops = true}));
    }
    if (options->symmetrize) {
        TRY(table_symmetrize(owner, view, (graph_merge)options->merge));
    }
    return options->largest_component ? keep_largest_component(owner, view) : GRAPH_OK;
}

static graph_status clean(call *frame, const graph_table *table,
                          const graph_clean_options *theirs) {
    graph_context *context = frame->context;
    graph_clean_options options = {0};
    REQUIRE(context, table);
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    if (options.merge < GRAPH_MERGE_MAX || options.merge > GRAPH_MERGE_MUTUAL) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`merge` is %lld; give a graph_merge",
                    (long long)options.merge);
    }
    graph_table *view = NULL;
    TRY(derived_begin(frame, table, &view));
    TRY(run_steps(&frame->scratch, view, &options));
    return derived_finish(frame, table, options.labels ? options.labels : table, view);
}

graph_status graph_table_clean(graph_context *context, const graph_table *table,
                               const graph_clean_options *options, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, clean(&frame, table, options));
}
