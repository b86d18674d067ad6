/* From a caller's graph and options to a partition: runs Louvain, splits the communities that are
 * not connected, which cannot lower modularity, and keeps the best outcome. */
#include "graph/louvain.h"

/* On a small graph one unlucky order of moves costs up to 0.02 of modularity, and another attempt
 * costs a millisecond. So attempts are made until they have covered this many entries. */
enum {
    ATTEMPT_ENTRIES = 1 << 15,
    MAX_ATTEMPTS = 4
};

typedef struct outcome {
    louvain_run run;
    labelling communities;
    double modularity;
} outcome;

/* Splits, numbers and scores the run's labels, and replaces `best` if they beat it. */
static graph_status offer(const louvain_run *run, const int32_t *labels, outcome *best) {
    outcome found = {.run = *run};
    csr_view pattern = level_pattern(run->finest);
    TRY(labels_connect(run->keep, &pattern, true, labels, NULL, &found.communities));
    TRY(level_modularity(run->keep->context, run->finest, found.communities.labels,
                         found.communities.count, run->options.resolution, &found.modularity));
    if (found.modularity >= best->modularity) {
        scope_free(run->keep, best->communities.labels);
        *best = found;
    }
    return GRAPH_OK;
}

static graph_status find_best(louvain_run run, outcome *best) {
    *best = (outcome){.run = run, .modularity = -INFINITY};
    int32_t *roots = NULL;
    if (run.options.initial) {
        /* Simultaneous moves can lose a little, and a warm start must never. */
        TRY(labels_import(run.keep, run.options.initial, run.finest->vertices, "initial", &roots));
        TRY(offer(&run, roots, best));
    }
    int64_t size = run.finest->entries + run.finest->vertices + 1;
    run.attempts = (int)max64(1, min64(MAX_ATTEMPTS, ATTEMPT_ENTRIES / size));
    for (run.attempt = 0; run.attempt < run.attempts; run.attempt++) {
        int32_t *labels = NULL;
        run.merged_count = 0;
        TRY(louvain_solve(&run, roots, &labels));
        TRY(offer(&run, labels, best));
    }
    return GRAPH_OK;
}

/* The way down moves vertices out of the groups in which they went up. So that the levels nest,
 * each is cut along the final communities. A level that this makes equal to the next is dropped. */
static graph_status add_lower_levels(scope *keep, const outcome *best, graph_partition *partition) {
    csr_view pattern = level_pattern(best->run.finest);
    labelling top = best->communities;
    int64_t count_below = INT64_MAX;
    for (int32_t depth = 0; depth + 1 < best->run.merged_count; depth++) {
        labelling cut;
        TRY(labels_connect(keep, &pattern, true, top.labels, best->run.merged[depth], &cut));
        if (cut.count < count_below && cut.count > top.count) {
            partition->levels[partition->level_count++] = cut;
            count_below = cut.count;
        } else {
            scope_free(keep, cut.labels);
        }
    }
    return GRAPH_OK;
}

static graph_status read_options(graph_context *context, const graph_community_options *given,
                                 graph_community_options *options) {
    graph_community_options_init(options, sizeof *options);
    TRY(sized_struct_read(context, given, options, sizeof *options));
    TRY(check_resolution(context, options->resolution));
    if (options->max_levels < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "max_levels is %d; give 1 or more, or 0 for no limit", options->max_levels);
    }
    if (options->max_levels == 0 || options->max_levels > MAX_LEVELS) {
        options->max_levels = MAX_LEVELS;
    }
    return GRAPH_OK;
}

static graph_status louvain(call *frame, const graph_csr *graph,
                            const graph_community_options *options) {
    level finest;
    louvain_run run = {.finest = &finest, .keep = &frame->scratch};
    TRY(read_options(frame->context, options, &run.options));
    TRY(level_from_store(run.keep, graph, &finest));
    outcome best;
    TRY(find_best(run, &best));

    graph_partition *partition = NULL;
    TRY(partition_new(frame, finest.vertices, &partition));
    TRY(add_lower_levels(&frame->result, &best, partition));
    scope_move(run.keep, &frame->result, best.communities.labels);
    partition->levels[partition->level_count++] = best.communities;
    partition->modularity = best.modularity;
    return context_progress(frame->context, "louvain", 1);
}

void graph_community_options_init(graph_community_options *options, size_t size) {
    graph_community_options defaults = {.resolution = 1};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

graph_status graph_louvain(graph_context *context, const graph_csr *graph,
                           const graph_community_options *options, graph_partition **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, louvain(&frame, graph, options));
}
