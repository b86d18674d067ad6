/* The hierarchy of a layout. The finest level is the caller's graph, numbered by component and
 * without its self-loops. Each further level at least halves every component that has an edge, and
 * costs one sort of the entries. rules/coarsen.h says how the groups are chosen. */
#include "graph/layout/layout.h"
#include "graph/primitives/ops.h"

enum {
    SHUFFLING_BITS = 16
};

static graph_status order_vertices(scope *keep, scope *scratch, const csr_view *graph,
                                   uint64_t seed, layout_hierarchy *out) {
    graph_context *context = keep->context;
    const primitives_ops *primitives = context->backend->primitives;
    int64_t vertices = graph->rows;
    labelling components;
    TRY(labels_connect(scratch, graph, true, NULL, NULL, &components));
    out->component_count = components.count;
    TRY(NEW_ZEROED(keep, &out->starts, components.count + 1));
    TRY(primitives->sum_by_label(context, components.labels, NULL, vertices, out->starts + 1));
    TRY(primitives->sum_lengths(scratch, out->starts, components.count, NULL));

    int bits = bits_for(components.count) + bits_for(vertices);
    int hash_bits = (int)min64(SHUFFLING_BITS, 64 - bits);
    ordering_job job = {bits_for(vertices), hash_bits, seed, components.labels,
                        .starts = out->starts};
    TRY(NEW(scratch, &job.keys, vertices));
    TRY(NEW(keep, &job.numbers, vertices));
    TRY(NEW(keep, &job.components, vertices));
    TRY(context->backend->layout->key_by_component(context, &job, vertices));
    segmented_keys list = {job.keys, vertices, bits + hash_bits, .segments = 1};
    TRY(primitives->sort_keys(scratch, &list));
    job.keys = list.keys;
    out->numbers = job.numbers;
    out->levels[0].components = job.components;
    return context->backend->layout->number_by_component(context, &job, vertices);
}

/* Makes the graph of the `count` groups in `keep`. `job` has the groups and the weights' scale. */
static graph_status contract(scope *keep, scope *scratch, const csr_view *fine, regroup_job job,
                             int64_t count, csr_view *coarse) {
    TRY(csr_as_coo(scratch, fine, &job.from));
    job.to = (coo_view){count, count, fine->entries, .row_indices = job.from.row_indices};
    TRY(NEW(scratch, &job.to.col_indices, fine->entries));
    TRY(NEW(scratch, &job.to.values, fine->entries));
    TRY(keep->context->backend->layout->regroup_entry(keep->context, &job, fine->entries));
    return csr_assemble(keep, &job.to, (assembly){.drop_zeros = true}, coarse);
}

/* Completes the next level from `graph`, which is then replaced by the graph of its groups. */
static graph_status add_level(scope *keep, scope *scratch, uint64_t seed, csr_view *graph,
                              layout_hierarchy *out) {
    graph_context *context = keep->context;
    const layout_ops *steps = context->backend->layout;
    int64_t vertices = graph->rows;
    layout_level *level = &out->levels[out->depth++];
    level->vertices = vertices;
    level->offsets = graph->offsets;
    level->neighbors = graph->indices;
    TRY(NEW(keep, &level->cumulative, graph->entries));
    TRY(NEW(keep, &level->volumes, vertices));
    TRY(NEW(keep, &level->groups, vertices));

    coarsen_job job = {*level, graph->values, .seed = seed};
    TRY(NEW(scratch, &job.partners, vertices));
    TRY(NEW_ZEROED(scratch, &job.founders, vertices + 1));
    TRY(steps->accumulate_weights(context, &job, vertices));
    TRY(steps->choose_partner(context, &job, vertices));
    TRY(steps->find_founder(context, &job, vertices));
    int64_t groups = 0;
    TRY(context->backend->primitives->sum_lengths(scratch, job.founders, vertices, &groups));
    TRY(NEW(keep, &job.coarse_components, groups));
    out->levels[out->depth].components = job.coarse_components;
    TRY(steps->join_group(context, &job, vertices));

    csr_view fine = *graph;
    scope_move(keep, scratch, fine.values);
    return contract(keep, scratch, &fine, (regroup_job){.groups = level->groups, .scale = 1},
                    groups, graph);
}

static graph_status renumber(scope *keep, scope *scratch, const csr_view *graph, float heaviest,
                             uint64_t seed, layout_hierarchy *hierarchy, csr_view *finest) {
    TRY(order_vertices(keep, scratch, graph, seed, hierarchy));
    /* With weights of at most 1, no sum of them overflows. */
    regroup_job job = {.groups = hierarchy->numbers, .scale = 1.0 / heaviest};
    return contract(keep, scratch, graph, job, graph->rows, finest);
}

graph_status layout_coarsen(scope *keep, const csr_view *graph, float heaviest, uint64_t seed,
                            layout_hierarchy *out) {
    *out = (layout_hierarchy){0};
    csr_view current = {0};
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, renumber(keep, &scratch, graph, heaviest, seed, out, &current)));
    while (current.entries > 0) {
        seed = mix64(seed);
        scratch = scope_open(keep->context);
        TRY(scope_finish(&scratch, add_level(keep, &scratch, seed, &current, out)));
    }
    return GRAPH_OK;
}
