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

/* Sends one of the entries' arrays, whose elements have four bytes, to the owners of `rows`. */
static graph_status send_array(scope *scratch, const assembler *job, const int32_t *rows,
                               const int64_t *cuts, const void *array, void *pointer,
                               int64_t *arrived) {
    const graph_team *team = &job->shard->team;
    int64_t count = cuts[team->ranks];
    int64_t *places = NULL;
    uint32_t *sorted = NULL;
    TRY(NEW(scratch, &places, team->ranks));
    TRY(NEW(scratch, &sorted, count));
    memcpy(places, cuts, (size_t)team->ranks * sizeof *places);
    for (int64_t entry = 0; entry < count; entry++) {
        memcpy(&sorted[places[job->owners[rows[entry] >> job->shift]]++],
               (const uint32_t *)array + entry, sizeof *sorted);
    }
    TRY(team_deal(scratch, team, sorted, cuts, sizeof *sorted, pointer, arrived));
    scope_free(scratch, sorted);
    return GRAPH_OK;
}

/* Replaces the entries by those of this rank's rows. */
static graph_status send_entries(scope *scratch, const assembler *job, coo_view *entries) {
    int64_t ranks = job->shard->team.ranks;
    const coo_view sent = *entries;
    const int32_t *rows = sent.row_indices;
    int64_t *cuts = NULL;
    TRY(NEW_ZEROED(scratch, &cuts, ranks + 1));
    for (int64_t entry = 0; entry < sent.entries; entry++) {
        cuts[job->owners[rows[entry] >> job->shift] + 1]++;
    }
    TRY(cpu_backend.primitives->sum_lengths(scratch, cuts, ranks, NULL));
    int64_t *count = &entries->entries;
    TRY(send_array(scratch, job, rows, cuts, rows, &entries->row_indices, count));
    TRY(send_array(scratch, job, rows, cuts, sent.col_indices, &entries->col_indices, count));
    return sent.values ? send_array(scratch, job, rows, cuts, sent.values, &entries->values, count)
                       : GRAPH_OK;
}

/* Makes the CSR of this rank's rows alone, which are counted from 0. */
static graph_status sort_own(scope *scratch, const assembler *job, coo_view entries,
                             csr_view *out) {
    const graph_shard *shard = job->shard;
    if (shard->team.ranks > 1) {
        TRY(send_entries(scratch, job, &entries));
        int64_t first = shard->starts[shard->team.rank];
        entries.rows = shard->starts[shard->team.rank + 1] - first;
        for (int64_t entry = 0; entry < entries.entries; entry++) {
            entries.row_indices[entry] -= (int32_t)first;
        }
    }
    return csr_assemble(job->host, &entries, (assembly){0}, out);
}

static graph_status gather_own(const assembler *job, coo_view entries, csr_view *out) {
    scope scratch = scope_open(job->host->context);
    return scope_finish(&scratch, sort_own(&scratch, job, entries, out));
}

static void free_rows(scope *host, const csr_view *rows) {
    scope_free(host, rows->offsets);
    scope_free(host, rows->indices);
    scope_free(host, rows->values);
}

/* If a pattern had duplicates on any rank, gives its entries the value 1, and sorts them again. */
static graph_status count_repeats(const assembler *job, coo_view *entries, csr_view *rows) {
    int64_t repeats = entries->entries - rows->entries;
    TRY(team_sum(job->host->context, &job->shard->team, &repeats, 1));
    if (repeats == 0) {
        return GRAPH_OK;
    }
    free_rows(job->host, rows);
    TRY(NEW(job->host, &entries->values, entries->entries));
    for (int64_t entry = 0; entry < entries->entries; entry++) {
        entries->values[entry] = 1;
    }
    return gather_own(job, *entries, rows);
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
    TRY(gather_own(&job, entries, &ways[0]));
    TRY(repeats_sum && !entries.values ? count_repeats(&job, &entries, &ways[0]) : GRAPH_OK);
    coo_view mirrors = entries;
    mirrors.row_indices = entries.col_indices;
    mirrors.col_indices = entries.row_indices;
    TRY(gather_own(&job, mirrors, &ways[1]));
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
