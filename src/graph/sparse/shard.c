/* Builds the shards of an undirected graph from entries that are spread over the ranks in any way.
 *
 * Each entry goes to the rank that owns its row, and its mirror to the rank that owns its column.
 * A rank sorts both lists and merges them row by row. The rules are those of csr_assemble, so the
 * shards together are the matrix that graph_csr_symmetrize would make, without its zeros. */
#include "graph/sparse/shard.h"

#include "graph/primitives/ops.h"
#include "graph/sparse/ops.h"

#include <math.h>

graph_status census_open(scope *keep, const graph_team *team, int64_t rows, row_census *census) {
    enum {
        BUCKETS_PER_RANK = 256
    };
    *census = (row_census){
        .rows = rows, .shift = (int)max64(0, bits_for(rows / team->ranks / BUCKETS_PER_RANK) - 1)};
    census->buckets = (rows >> census->shift) + 1;
    TRY(NEW_HOST(keep, &census->weights, census->buckets));
    memset(census->weights, 0, (size_t)census->buckets * sizeof *census->weights);
    return GRAPH_OK;
}

graph_status census_divide(scope *keep, const graph_team *team, const row_census *census,
                           int64_t **starts) {
    TRY(team_sum(keep->context, team, census->weights, census->buckets));
    int64_t total = 0;
    for (int64_t bucket = 0; bucket < census->buckets; bucket++) {
        total += census->weights[bucket];
    }
    TRY(NEW_HOST(keep, starts, team->ranks + 1));
    int64_t share = divide_up(total, team->ranks);
    for (int64_t rank = 0, bucket = 0, before = 0; rank < team->ranks; rank++) {
        while (bucket < census->buckets && before + census->weights[bucket] / 2 < share * rank) {
            before += census->weights[bucket++];
        }
        (*starts)[rank] = min64(census->rows, bucket << census->shift);
    }
    (*starts)[team->ranks] = census->rows;
    return GRAPH_OK;
}

typedef struct assembler {
    scope *host;
    const graph_shard *shard;
    int shift;       /* of the census */
    int32_t *owners; /* by bucket of the census: its rank */
} assembler;

static graph_status divide_rows(assembler *job, const coo_view *entries, graph_shard *shard) {
    row_census census;
    TRY(census_open(job->host, &shard->team, entries->rows, &census));
    for (int64_t entry = 0; entry < entries->entries; entry++) {
        census.weights[entries->row_indices[entry] >> census.shift]++;
        census.weights[entries->col_indices[entry] >> census.shift]++;
    }
    TRY(census_divide(job->host, &shard->team, &census, &shard->starts));
    job->shift = census.shift;
    TRY(NEW(job->host, &job->owners, census.buckets));
    for (int64_t bucket = 0, rank = 0; bucket < census.buckets; bucket++) {
        while (rank + 1 < shard->team.ranks && shard->starts[rank + 1] <= bucket << census.shift) {
            rank++;
        }
        job->owners[bucket] = (int32_t)rank;
    }
    return GRAPH_OK;
}

static int32_t owner_of(const assembler *job, int32_t row) {
    return job->owners[row >> job->shift];
}

/* A counting sort of the entries by the owners of their rows, which it counts from the owner's
 * first. Those for rank r are then from cuts[r] to before cuts[r + 1]. */
static graph_status group_by_owner(scope *keep, const assembler *job, coo_view *entries,
                                   int64_t **cuts) {
    const coo_view given = *entries;
    const int64_t *starts = job->shard->starts;
    int64_t ranks = job->shard->team.ranks;
    TRY(NEW_ZEROED(keep, cuts, ranks + 2));
    int64_t *places = *cuts + 1;
    for (int64_t entry = 0; entry < given.entries; entry++) {
        places[owner_of(job, given.row_indices[entry]) + 1]++;
    }
    TRY(cpu_backend.primitives->sum_lengths(keep, places, ranks, NULL));
    TRY(NEW(keep, &entries->row_indices, given.entries));
    TRY(NEW(keep, &entries->col_indices, given.entries));
    TRY(given.values ? NEW(keep, &entries->values, given.entries) : GRAPH_OK);
    const coo_view grouped = *entries;
    for (int64_t entry = 0; entry < given.entries; entry++) {
        int32_t owner = owner_of(job, given.row_indices[entry]);
        int64_t place = places[owner]++;
        grouped.row_indices[place] = given.row_indices[entry] - (int32_t)starts[owner];
        grouped.col_indices[place] = given.col_indices[entry];
        if (given.values) {
            grouped.values[place] = given.values[entry];
        }
    }
    return GRAPH_OK;
}

/* Replaces the entries by those of this rank's rows, which are counted from 0. */
static graph_status send_entries(scope *keep, const assembler *job, coo_view *entries) {
    const graph_team *team = &job->shard->team;
    if (team->ranks == 1) {
        return GRAPH_OK;
    }
    int64_t *cuts = NULL;
    TRY(group_by_owner(keep, job, entries, &cuts));
    const coo_view sent = *entries;
    int64_t *count = &entries->entries;
    entries->rows = job->shard->starts[team->rank + 1] - job->shard->starts[team->rank];
    TRY(team_deal(keep, team, sent.row_indices, cuts, sizeof(int32_t), &entries->row_indices,
                  count));
    scope_free(keep, sent.row_indices);
    TRY(team_deal(keep, team, sent.col_indices, cuts, sizeof(int32_t), &entries->col_indices,
                  count));
    scope_free(keep, sent.col_indices);
    TRY(sent.values
            ? team_deal(keep, team, sent.values, cuts, sizeof(float), &entries->values, count)
            : GRAPH_OK);
    scope_free(keep, sent.values);
    return GRAPH_OK;
}

/* In a list that has each edge once, the first rank gets most of the entries and the last most of
 * their mirrors. So both are sent before either is sorted, or each rank would wait for the other.
 */
static graph_status send_and_sort(scope *scratch, const assembler *job, coo_view entries,
                                  csr_view *ways) {
    coo_view lists[2] = {entries, entries};
    lists[1].row_indices = entries.col_indices;
    lists[1].col_indices = entries.row_indices;
    TRY(send_entries(scratch, job, &lists[0]));
    TRY(send_entries(scratch, job, &lists[1]));
    for (int way = 0; way < 2; way++) {
        TRY(csr_assemble(job->host, &lists[way], (assembly){0}, &ways[way]));
        scope_free(scratch, lists[way].row_indices);
        scope_free(scratch, lists[way].col_indices);
        scope_free(scratch, lists[way].values);
    }
    return GRAPH_OK;
}

/* Makes two CSRs of this rank's rows alone: of the entries, and of their mirrors. */
static graph_status sort_both_ways(const assembler *job, coo_view entries, csr_view *ways) {
    scope scratch = scope_open(job->host->context);
    return scope_finish(&scratch, send_and_sort(&scratch, job, entries, ways));
}

/* If a pattern had duplicates on any rank, gives its entries the value 1, and sorts them again. */
static graph_status count_repeats(const assembler *job, coo_view *entries, csr_view *ways) {
    int64_t repeats = entries->entries - ways[0].entries;
    TRY(team_sum(job->host->context, &job->shard->team, &repeats, 1));
    if (repeats == 0) {
        return GRAPH_OK;
    }
    for (int way = 0; way < 2; way++) {
        scope_free(job->host, ways[way].offsets);
        scope_free(job->host, ways[way].indices);
    }
    TRY(NEW(job->host, &entries->values, entries->entries));
    for (int64_t entry = 0; entry < entries->entries; entry++) {
        entries->values[entry] = 1;
    }
    return sort_both_ways(job, *entries, ways);
}

/* Merges the two directions of a vertex's edges, which are row `row` of both `ways`, and returns
 * their number. They are written too if `out` has its indices. */
static int64_t merge_row(const csr_view *ways, graph_merge merge, int64_t row, int64_t vertex,
                         const csr_view *out) {
    int64_t next[2] = {ways[0].offsets[row], ways[1].offsets[row]};
    int64_t count = 0;
    for (;;) {
        int32_t cols[2];
        for (int way = 0; way < 2; way++) {
            bool ended = next[way] == ways[way].offsets[row + 1];
            cols[way] = ended ? INT32_MAX : ways[way].indices[next[way]];
        }
        int32_t col = cols[0] < cols[1] ? cols[0] : cols[1];
        if (col == INT32_MAX) {
            return count;
        }
        float values[2];
        for (int way = 0; way < 2; way++) {
            values[way] = cols[way] == col ? value_at(ways[way].values, next[way]++) : 0;
        }
        float merged = 0;
        if (!merge_directions(merge, col == vertex, values[0], values[1], &merged) || merged == 0) {
            continue;
        }
        if (out->indices) {
            out->indices[out->offsets[vertex] + count] = col;
        }
        if (out->values) {
            out->values[out->offsets[vertex] + count] = merged;
        }
        count++;
    }
}

static graph_status merge_ways(scope *host, const csr_view *ways, graph_merge merge, int64_t first,
                               csr_view *out) {
    enum {
        ROWS_AT_ONCE = 256
    };
    int threads = context_threads(host->context, ways[0].entries + ways[1].entries);
    *out = (csr_view){.rows = ways[0].cols, .cols = ways[0].cols};
    TRY(NEW_ZEROED(host, &out->offsets, out->rows + 1));
#pragma omp parallel for num_threads(threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int64_t row = 0; row < ways[0].rows; row++) {
        out->offsets[first + row + 1] = merge_row(ways, merge, row, first + row, out);
    }
    TRY(cpu_backend.primitives->sum_lengths(host, out->offsets, out->rows, &out->entries));
    TRY(NEW(host, &out->indices, out->entries));
    TRY(ways[0].values || merge == GRAPH_MERGE_SUM ? NEW(host, &out->values, out->entries)
                                                   : GRAPH_OK);
#pragma omp parallel for num_threads(threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int64_t row = 0; row < ways[0].rows; row++) {
        merge_row(ways, merge, row, first + row, out);
    }
    return merge == GRAPH_MERGE_SUM ? csr_check_sums(host, out) : GRAPH_OK;
}

graph_status shard_assemble(scope *host, coo_view entries, bool repeats_sum, graph_merge merge,
                            graph_shard *shard) {
    assembler job = {.host = host, .shard = shard};
    TRY(divide_rows(&job, &entries, shard));
    csr_view ways[2] = {0};
    TRY(sort_both_ways(&job, entries, ways));
    TRY(repeats_sum && !entries.values ? count_repeats(&job, &entries, ways) : GRAPH_OK);
    scope_free(host, entries.values);
    return merge_ways(host, ways, merge, shard->starts[shard->team.rank], &shard->view);
}

graph_status shard_survey(scope *host, const graph_team *team, const csr_view *rows,
                          value_survey *survey) {
    struct {
        value_survey survey;
        int64_t entries;
    } own = {.entries = rows->entries}, *all = NULL;
    TRY(csr_survey(host, rows, &own.survey));
    TRY(team_collect(host, team, &own, sizeof own, &all));
    *survey = value_survey_empty();
    for (int64_t rank = 0, before = 0; rank < team->ranks; before += all[rank++].entries) {
        const value_survey *part = &all[rank].survey;
        if (survey->first_negative == NOWHERE && part->first_negative != NOWHERE) {
            survey->first_negative = before + part->first_negative;
        }
        survey->zeros += part->zeros;
        survey->largest = (uint32_t)max64(survey->largest, part->largest);
        survey->finest_bit = (int32_t)min64(survey->finest_bit, part->finest_bit);
    }
    return GRAPH_OK;
}

void graph_shard_destroy(graph_shard *shard) {
    if (shard) {
        scope_close(&shard->memory);
    }
}
