/* Writes a METIS graph, which must be undirected, with no loops and with positive 32-bit integer
 * weights. Any other graph is refused, and the message names the option that would fix it. */
#include "io/formats/formats.h"
#include "io/metadata/metadata.h"
#include "io/table/table_entries.h"

#include <math.h>
#include <stdio.h>

typedef struct fault {
    const char *what;
    const char *option; /* of graphtool convert, that mends it */
} fault;

static const fault LOOP = {"is a loop, which METIS does not allow", "--drop-loops"};
static const fault FRACTION = {"has a weight that is not a positive integer, as METIS needs",
                               "--weights none"};
static const fault HEAVY = {
    "has a weight above 2^31 - 1, the most that METIS's 32-bit integers hold", "--weights none"};
static const fault ONE_WAY = {"is not the same both ways, as METIS needs", "--symmetrize"};

/* Says why METIS cannot hold a non-zero entry, or gives NULL if it can. */
static const fault *entry_fault(const graph_table *table, int64_t entry, bool known_symmetric) {
    int32_t row = table->row_indices[entry];
    int32_t col = table->col_indices[entry];
    double weight = element_real(&table->values, entry);
    if (row == col) {
        return &LOOP;
    }
    if (weight < 1 || weight != trunc(weight)) {
        return &FRACTION;
    }
    if (weight > INT32_MAX) {
        return &HEAVY;
    }
    int64_t mirror = known_symmetric ? 0 : table_find_entry(table, col, row);
    if (!known_symmetric &&
        (mirror == table->entries || table->row_indices[mirror] != col ||
         table->col_indices[mirror] != row || element_real(&table->values, mirror) != weight)) {
        return &ONE_WAY;
    }
    return NULL;
}

static graph_status check_entries(writing *job, bool known_symmetric, int64_t *count) {
    const graph_table *table = &job->table;
    int64_t first_bad = INT64_MAX;
    int64_t non_zeros = 0;
#pragma omp parallel for num_threads(context_threads(job->scratch->context, table->entries))       \
    reduction(min : first_bad) reduction(+ : non_zeros)
    for (int64_t entry = 0; entry < table->entries; entry++) {
        if (entry < first_bad && !table_is_zero(table, entry)) {
            non_zeros++;
            first_bad = entry_fault(table, entry, known_symmetric) ? entry : first_bad;
        }
    }
    *count = non_zeros;
    if (first_bad == INT64_MAX) {
        return GRAPH_OK;
    }
    const fault *found = entry_fault(table, first_bad, known_symmetric);
    return WRITE_FAIL(job, "the edge %s %s; %s %s", table_show_entry(table, first_bad).text,
                      found->what, job->is_result ? "write .mtx, and convert that with" : "use",
                      found->option);
}

static graph_status write_neighbour(writing *job, int64_t entry, bool first) {
    const graph_table *table = &job->table;
    char *at = NULL;
    TRY(sink_room(&job->sink, 2 * NUMBER_BYTES + 2, &at));
    *at = ' ';
    at = format_integer(at + !first, (int64_t)table->col_indices[entry] + 1);
    if (table->values.data) {
        *at++ = ' ';
        at = format_integer(at, (int64_t)element_real(&table->values, entry));
    }
    sink_advance(&job->sink, at);
    return GRAPH_OK;
}

graph_status metis_write(writing *job) {
    graph_table *table = &job->table;
    bool known_symmetric = table->symmetry == GRAPH_SYMMETRIC;
    int64_t count = 0;
    TRY(table_check_square(job->scratch->context, table, "METIS"));
    TRY(table_make_canonical(job->scratch, table));
    TRY(check_entries(job, known_symmetric, &count));
    char header[3 * NUMBER_BYTES];
    snprintf(header, sizeof header, "%lld %lld%s\n", (long long)table->rows, (long long)count / 2,
             table->values.data ? " 1" : "");
    TRY(metadata_write_comments(job));
    TRY(sink_write_text(&job->sink, header));
    for (int64_t row = 0, entry = 0; row < table->rows; row++) {
        for (bool first = true; entry < table->entries && table->row_indices[entry] == row;
             entry++) {
            if (!table_is_zero(table, entry)) {
                TRY(write_neighbour(job, entry, first));
                first = false;
            }
        }
        TRY(sink_write(&job->sink, "\n", 1));
    }
    return GRAPH_OK;
}
