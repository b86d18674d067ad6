/* The operations of PageRank and betweenness on the GPU. Betweenness takes the sources in batches,
 * as large as memory allows, and betweenness_kernels.cu says how. */
#include "cuda/centrality/kernels.h"
#include "cuda/sparse/ops.h"
#include "graph/centrality/ops.h"
#include "graph/centrality/thresholds.h"
#include "graph/sparse/thresholds.h"

/* A batch's sources times the graph's entries stay near this, so that a launch is short. */
static const int64_t BATCH_WORK = (int64_t)1 << 31;

/* The bytes that a batch of `words` words of `word_sources` sources needs. */
static int64_t batch_bytes(const csr_view *graph, int64_t words, int64_t word_sources) {
    int64_t slot_bytes =
        2 * (int64_t)sizeof(uint32_t) +
        word_sources * (int64_t)(sizeof(double) + sizeof(int32_t) + sizeof(slot_visit));
    int64_t chunk_bytes = (int64_t)sizeof(visit_chunk) + word_sources * (int64_t)sizeof(scaled);
    return words * (graph->rows * slot_bytes + most_chunks(graph) * chunk_bytes);
}

/* How many sources a batch has: whole words of them, or less than one. */
static int64_t choose_batch(graph_context *context, const brandes_job *job) {
    enum {
        ALLOWANCE = 4096 /* for the rounding up of the arrays, and the counters */
    };
    const csr_view *graph = &job->out;
    int64_t wanted = min64(job->source_count, THRESHOLD(context, betweenness_batch_sources));
    int64_t room = memory_room(context, THRESHOLD(context, betweenness_batch_mib) << 20);
    room -= room / 16 + ALLOWANCE; /* free memory is seldom in one piece */
    int64_t words = min64(divide_up(wanted, WARP_THREADS), INT32_MAX / graph->rows);
    words = min64(words, divide_up(BATCH_WORK / WARP_THREADS, graph->entries + 1));
    words = min64(words, room / batch_bytes(graph, 1, WARP_THREADS));
    if (words > 1) {
        return words * WARP_THREADS;
    }
    int64_t sources = max64(1, min64(wanted, WARP_THREADS));
    while (sources > 1 && batch_bytes(graph, 1, sources) > room) {
        sources--;
    }
    return sources;
}

static graph_status new_batch(scope *scratch, int64_t sources, brandes_args *args) {
    const csr_view *graph = &args->job.out;
    int64_t words = divide_up(sources, WARP_THREADS);
    args->word_sources = (int)(sources / words);
    TRY(NEW(scratch, &args->done, words * graph->rows));
    TRY(NEW_ZEROED(scratch, &args->fresh, words * graph->rows));
    TRY(NEW(scratch, &args->values, sources * graph->rows));
    TRY(NEW(scratch, &args->visits, sources * graph->rows));
    TRY(NEW(scratch, &args->chunks, words * most_chunks(graph)));
    return NEW(scratch, &args->chunk_sums, sources * most_chunks(graph));
}

/* Runs a sweep's kernel from `args->level` until it finishes, and leaves there its last level. */
static graph_status run_sweep(graph_context *context, const kernel *subject, int direction,
                              brandes_args *args, bool *overflowed) {
    const csr_view *graph = &args->job.out;
    int64_t threads = (graph->rows + graph->entries / 8) * divide_up(args->source_count, 8);
    brandes_counters found;
    do {
        args->last_level = args->level + direction * max64(1, THRESHOLD(context, edge_map_rounds));
        TRY(LAUNCH_COUNTING(launch_cooperative, context, subject, threads, args, &found));
        args->level = found.level;
        *overflowed = *overflowed || found.overflowed;
    } while (found.unfinished);
    return GRAPH_OK;
}

static graph_status clear_done(graph_context *context, const brandes_args *args) {
    int64_t slots = divide_up(args->source_count, WARP_THREADS) * args->job.out.rows;
    return gpu_fill(context, args->done, 0, (size_t)slots * sizeof *args->done);
}

static graph_status search_forward(graph_context *context, brandes_args *args, bool *overflowed) {
    TRY(clear_done(context, args));
    TRY(LAUNCH(context, &seed_sources_kernel, args->source_count, args));
    args->level = 0;
    return run_sweep(context, &count_paths_kernel, 1, args, overflowed);
}

/* Most graphs never need exponents, so they are kept only after a batch has overflowed. */
static graph_status add_dependencies(scope *scratch, const brandes_job *job) {
    graph_context *context = scratch->context;
    brandes_args args = {.job = *job};
    TRY(NEW(scratch, &args.level_starts, job->out.rows + 2));
    int64_t batch = choose_batch(context, job);
    TRY(new_batch(scratch, batch, &args));
    for (; args.first_source < job->source_count; args.first_source += batch) {
        TRY(context_progress(context, "betweenness",
                             (double)args.first_source / (double)job->source_count));
        args.source_count = min64(batch, job->source_count - args.first_source);
        bool overflowed = false;
        TRY(search_forward(context, &args, &overflowed));
        if (overflowed) {
            TRY(NEW(scratch, &args.exponents, batch * job->out.rows));
            TRY(search_forward(context, &args, &overflowed));
        }
        TRY(clear_done(context, &args));
        TRY(run_sweep(context, &sweep_back_kernel, -1, &args, &overflowed));
    }
    return GRAPH_OK;
}

CENTRALITY_STEPS(CUDA_STEP)
CENTRALITY_REDUCTIONS(CUDA_REDUCTION)
CENTRALITY_SPMVS(CUDA_SPMV)

const centrality_ops cuda_centrality_ops = {.add_dependencies = add_dependencies,
                                            CENTRALITY_RULES(STEP_ENTRY)};

const kernel *const centrality_kernels[] = {CENTRALITY_KERNELS(KERNEL_ENTRY)
                                                CENTRALITY_RULES(STEP_KERNEL_ENTRY) NULL};
