/* The public calls of Louvain and Leiden. They check the options, turn the graph into a level with
 * integer weights, set its isolated vertices aside, and have effort.c find a partition for each
 * resolution. louvain_leiden.c describes the method. */
#include "graph/community/effort.h"
#include "graph/community/isolated.h"
#include "graph/community/level_shard.h"
#include "graph/community/resolution.h"
#include "graph/community/thresholds.h"
#include "graph/runtime/array_transfer.h"

typedef struct request {
    const graph_csr *store; /* the graph is one of these two */
    const graph_shard *shard;
    bool from_host; /* the store is kept on the host, unless the device has ample room */
    graph_community_options options;
    bool refine;
    double *resolutions;
    int64_t count;
    level whole;
    subgraph linked;  /* the graph that is searched, without the isolated vertices */
    int32_t *initial; /* a starting label for each vertex of `linked`, or NULL */
    bool has_hub;
} request;

static graph_status read_options(graph_context *context, const graph_community_options *given,
                                 graph_community_options *options) {
    graph_community_options_init(options, sizeof *options);
    TRY(sized_struct_read(context, given, options, sizeof *options));
    if (!options->resolutions) {
        REQUIRE_CHOSEN(context, *options, resolution, graph_community_options_init);
    }
    if (options->max_levels < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "max_levels is %d; give 1 or more, or 0 for no limit", options->max_levels);
    }
    if (options->max_levels == 0 || options->max_levels > MAX_LEVELS) {
        options->max_levels = MAX_LEVELS;
    }
    if (options->objective < 0 || options->objective > GRAPH_OBJECTIVE_CPM) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no objective %d; give a graph_objective", options->objective);
    }
    if (options->effort < 0 || options->effort > GRAPH_EFFORT_BEST) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no effort %d; give a graph_effort",
                    options->effort);
    }
    return GRAPH_OK;
}

static graph_status read_resolutions(scope *keep, request *asked) {
    const graph_array *list = asked->options.resolutions;
    asked->resolutions = &asked->options.resolution;
    asked->count = 1;
    if (list) {
        TRY(array_check_vector(keep->context, list, -1, "resolutions"));
        if (list->rows == 0) {
            return FAIL(keep->context, GRAPH_ERROR_ARGUMENT,
                        "`resolutions` is empty; give one or more, or NULL");
        }
        asked->count = list->rows;
        TRY(array_export(keep, list, GRAPH_FLOAT64, "resolutions", &asked->resolutions));
    }
    for (int64_t index = 0; index < asked->count; index++) {
        TRY(check_resolution(keep->context, asked->resolutions[index]));
    }
    return GRAPH_OK;
}

/* Surveys the vertices' volumes: zeros are isolated vertices, and the largest may be a hub. A
 * large, dense graph skips this, since it cannot have enough isolated vertices to matter. */
static graph_status survey_volumes(scope *scratch, const level *whole, value_survey *survey) {
    *survey = value_survey_empty();
    if (whole->vertices < fewest_worth_dropping(whole)) {
        return GRAPH_OK;
    }
    graph_array volumes =
        graph_array_vector(whole->volumes, whole->vertices, GRAPH_INT64, scratch->context->device);
    csr_view list = {.entries = whole->vertices};
    TRY(array_import(scratch, &volumes, GRAPH_FLOAT32, false, "graph", &list.values));
    return csr_survey(scratch, &list, survey);
}

static graph_status read_graph(scope *keep, request *asked) {
    /* A vertex with more than this share of the total volume is a hub. */
    static const double hub_share = 1.0 / 32;
    TRY(asked->shard       ? level_from_shard(keep, asked->shard, &asked->whole)
        : asked->from_host ? level_from_store_on_host(keep, asked->store, &asked->whole)
                           : level_from_store(keep, asked->store, &asked->whole));
    value_survey survey;
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, survey_volumes(&scratch, &asked->whole, &survey)));
    asked->has_hub = float_from_bits(survey.largest) > hub_share * (double)asked->whole.total;
    return drop_isolated(keep, &asked->whole, survey.zeros, &asked->linked);
}

/* Adds the levels that coarsening recorded. Vertices may have left those groups since, so each
 * group is split along the final communities to make the levels nest. Repeated levels are
 * dropped. */
static graph_status add_lower_levels(scope *keep, const level *finest, const hierarchy *record,
                                     labelling top, graph_partition *partition) {
    int64_t count_below = INT64_MAX;
    for (int32_t depth = 0; depth + 1 < record->count; depth++) {
        labelling cut;
        TRY(level_components(keep, finest, top.labels, record->merged[depth], &cut));
        if (cut.count < count_below && cut.count > top.count) {
            partition->levels[partition->level_count++] = cut;
            count_below = cut.count;
        } else {
            scope_free(keep, cut.labels);
        }
    }
    return GRAPH_OK;
}

/* CPM may have been optimised on capped weights, so it is scored again on the original ones. */
static graph_status score_partition(scope *scratch, const level *graph, const louvain_run *run,
                                    outcome best, graph_partition *partition) {
    partition->resolution = run->resolution;
    partition->quality = partition->modularity = best.quality;
    if (run->objective == GRAPH_OBJECTIVE_MODULARITY) {
        return GRAPH_OK;
    }
    if (run->finest->weights != graph->weights || run->finest->shard != graph->shard) {
        level by_sizes = *graph;
        by_sizes.volumes = run->finest->volumes;
        TRY(level_quality(scratch->context, &by_sizes, best.communities, GRAPH_OBJECTIVE_CPM,
                          run->resolution, &partition->quality));
    }
    return level_quality(scratch->context, graph, best.communities, GRAPH_OBJECTIVE_MODULARITY, 1,
                         &partition->modularity);
}

static graph_status fill_partition(scope *scratch, scope *keep, const request *asked, int64_t index,
                                   graph_partition *partition) {
    const graph_community_options *options = &asked->options;
    const level *graph = &asked->linked.graph;
    level finest = *graph;
    hierarchy record = {.keep = scratch};
    louvain_run run = {.finest = &finest,
                       .objective = (graph_objective)options->objective,
                       .resolution = asked->resolutions[index],
                       .refine = asked->refine,
                       .has_hub = asked->has_hub,
                       .max_levels = options->max_levels,
                       .seed = options->seed,
                       .record = options->keep_levels ? &record : NULL,
                       .progress_from = (double)index / (double)asked->count,
                       .progress_to = (double)(index + 1) / (double)asked->count};
    TRY(resolve_default(keep->context, &asked->whole, run.objective, &run.resolution));
    if (run.objective == GRAPH_OBJECTIVE_CPM) {
        TRY(level_for_cpm(scratch, graph, run.resolution, &finest));
    }
    outcome best;
    TRY(effort_run(scratch, run, (graph_effort)options->effort, asked->initial, &best));
    TRY(score_partition(scratch, graph, &run, best, partition));
    TRY(add_lower_levels(keep, graph, &record, best.communities, partition));
    scope_move(scratch, keep, best.communities.labels);
    partition->levels[partition->level_count++] = best.communities;
    for (int32_t depth = 0; depth < partition->level_count; depth++) {
        TRY(subgraph_extend(keep, &asked->linked, &asked->whole, &partition->levels[depth]));
    }
    return GRAPH_OK;
}

static graph_status partition_graph(call *frame, scope *shared, request asked) {
    TRY(read_graph(shared, &asked));
    int64_t vertices = asked.whole.vertices;
    if (asked.options.initial) {
        TRY(labels_import(shared, asked.options.initial, vertices, "initial", &asked.initial));
        TRY(subgraph_restrict(shared, &asked.linked, &asked.whole, &asked.initial));
    }
    graph_partition *first = NULL;
    TRY(partition_new(frame, vertices, &first));
    TRY(NEW_HOST(&frame->result, &first->others, asked.count - 1));
    for (int64_t index = 0; index < asked.count; index++) {
        graph_partition *partition = index == 0 ? first : &first->others[first->other_count++];
        if (index > 0) {
            *partition = (graph_partition){.vertices = vertices, .device = first->device};
        }
        scope scratch = scope_open(frame->context);
        TRY(scope_finish(&scratch,
                         fill_partition(&scratch, &frame->result, &asked, index, partition)));
    }
    return context_progress(frame->context, asked.refine ? "leiden" : "louvain", 1);
}

static graph_status attempt(call *frame, const request *asked) {
    scope shared = scope_open(frame->context);
    return scope_finish(&shared, partition_graph(frame, &shared, *asked));
}

/* Whether a search that ran out of memory may have filled the device, and not only the host. */
static bool may_fill_device(graph_context *context, const csr_view *graph) {
    enum {
        MOST_ENTRY_BYTES = 256,
        MOST_VERTEX_BYTES = 1024
    };
    int64_t most = graph->entries * MOST_ENTRY_BYTES + graph->rows * MOST_VERTEX_BYTES;
    return memory_room(context, most) < most;
}

/* The size of the coarser levels is not known in advance. So a store on the device is first
 * searched there, at full speed, and only if that runs out of memory from the host. */
static graph_status find_communities(call *frame, request asked,
                                     const graph_community_options *options) {
    graph_context *context = frame->context;
    TRY(read_options(context, options, &asked.options));
    TRY(read_resolutions(&frame->scratch, &asked));
    if (!asked.store) {
        return attempt(frame, &asked);
    }
    asked.from_host =
        asked.store->device != context->device || THRESHOLD(context, chunk_entries) > 0;
    graph_status status = attempt(frame, &asked);
    if (status != GRAPH_ERROR_MEMORY || asked.from_host) {
        return status;
    }
    scope_close(&frame->result);
    if (!may_fill_device(context, &asked.store->view)) {
        return status;
    }
    context_clear_error(context);
    asked.from_host = true;
    return attempt(frame, &asked);
}

static graph_status find_in_shard(call *frame, const graph_shard *shard,
                                  const graph_community_options *options, bool refine) {
    REQUIRE(frame->context, shard);
    return find_communities(frame, (request){.shard = shard, .refine = refine}, options);
}

void graph_community_options_init(graph_community_options *options, size_t size) {
    graph_community_options defaults = {.resolution = GRAPH_RESOLUTION_DEFAULT, .initialized = 1};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

graph_status graph_louvain(graph_context *context, const graph_csr *graph,
                           const graph_community_options *options, graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, find_communities(&frame, (request){.store = graph}, options));
}

graph_status graph_leiden(graph_context *context, const graph_csr *graph,
                          const graph_community_options *options, graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame,
                    find_communities(&frame, (request){.store = graph, .refine = true}, options));
}

graph_status graph_shard_louvain(graph_context *context, const graph_shard *shard,
                                 const graph_community_options *options, graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, find_in_shard(&frame, shard, options, false));
}

graph_status graph_shard_leiden(graph_context *context, const graph_shard *shard,
                                const graph_community_options *options, graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, find_in_shard(&frame, shard, options, true));
}
