/* Quality control of cells. The rows are measured and copied on the device, and judged on the host,
 * in time linear in the entries. */
#include "graph/pipeline/droplets.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"
#include "io/results/row_output.h"
#include "io/table/derived.h"

#include <graph/cells.h>

#include <strings.h>

enum {
    STATUS_COUNT = GRAPH_CELL_HIGH_MITO + 1,
    LEAST_BARCODE_BASES = 12, /* Drop-seq's barcodes have 12, and 10x Genomics' 14 or 16. */
    MOST_BARCODE_BASES = 60 /* A longer id is a sequence, as in a table of amplicons by samples. */
};

static const char *const STATUS_NAMES[STATUS_COUNT] = {
    "kept", "empty_droplet", "few_counts", "many_counts", "few_genes", "many_genes", "high_mito"};

struct graph_cells {
    scope memory;
    bool measured;
    int64_t rows;
    double *counts;
    int32_t *genes;
    double *mito_shares;
    int32_t *statuses;
    int32_t *kept;
    int64_t tallies[STATUS_COUNT];
    double limits[STATUS_COUNT];
    const graph_matrix *matrix; /* the caller's, or `own_matrix` */
    const graph_table *names;   /* the caller's, or `own_names` */
    graph_matrix own_matrix;
    graph_table own_names;
};

static graph_status read_limits(graph_context *context, const graph_cells_options *options,
                                double *limits, bool *has_limit) {
    if (options->empty_droplets < 0 || options->empty_droplets > GRAPH_DROPLETS_KEEP) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`empty_droplets` is %lld; give a graph_droplets",
                    (long long)options->empty_droplets);
    }
    limits[GRAPH_CELL_FEW_COUNTS] = options->min_counts;
    limits[GRAPH_CELL_MANY_COUNTS] = options->max_counts;
    limits[GRAPH_CELL_FEW_GENES] = (double)options->min_genes;
    limits[GRAPH_CELL_MANY_GENES] = (double)options->max_genes;
    limits[GRAPH_CELL_HIGH_MITO] = options->max_mito_share;
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (!(limits[status] >= 0)) {
            return FAIL(context, GRAPH_ERROR_ARGUMENT, "a limit on cells is %g; give 0 or more",
                        limits[status]);
        }
        *has_limit |= limits[status] > 0;
    }
    if (options->max_mito_share > 1) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`max_mito_share` is %g; give a share up to 1, such as 0.05 for 5%%",
                    options->max_mito_share);
    }
    return GRAPH_OK;
}

static bool names_show_cells(const graph_table *table, const graph_table *columns) {
    char id[256] = "";
    graph_table_row_id(table, 0, id, sizeof id);
    for (const char *at = id; *at; at += strcspn(at, "ACGT")) {
        size_t bases = strspn(at, "ACGT");
        if (bases >= LEAST_BARCODE_BASES && bases <= MOST_BARCODE_BASES) {
            return true;
        }
        at += bases;
    }
    return columns && columns->symbols.given;
}

static graph_status check_names(graph_context *context, const char *what, int64_t named,
                                int64_t count) {
    return named == count ? GRAPH_OK
                          : FAIL(context, GRAPH_ERROR_ARGUMENT,
                                 "the table names %lld %s, and the counts have %lld; give the "
                                 "table that they came from",
                                 (long long)named, what, (long long)count);
}

static graph_status mark_mito_genes(scope *scratch, const graph_table *columns, bool required,
                                    cells_job *job) {
    int64_t cols = job->matrix.cols;
    int64_t named = graph_table_cols(columns);
    TRY(named > 0 ? check_names(scratch->context, "columns", named, cols) : GRAPH_OK);
    int32_t *is_mito = NULL;
    TRY(NEW_HOST(scratch, &is_mito, cols));
    int64_t found = 0;
    for (int64_t col = 0; col < cols; col++) {
        char start[sizeof "MT-"] = "";
        graph_table_col_symbol(columns, col, start, sizeof start);
        is_mito[col] = strcasecmp(start, "MT-") == 0;
        found += is_mito[col];
    }
    if (required && found == 0) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "no gene's symbol starts with MT-, so the mitochondrial share is unknown; name "
                    "the columns by their symbols, or leave out that limit");
    }
    graph_array on_host = graph_array_vector(is_mito, cols, GRAPH_INT32, GRAPH_HOST);
    return array_import(scratch, &on_host, GRAPH_INT32, true, "columns", (void *)&job->is_mito);
}

static graph_cell_status judge_cell(const graph_cells *cells, int64_t row) {
    double counts = cells->counts[row];
    double genes = cells->genes[row];
    const double values[STATUS_COUNT] = {
        0, counts, counts, counts, genes, genes, cells->mito_shares[row]};
    for (int status = GRAPH_CELL_EMPTY; status < STATUS_COUNT; status++) {
        double limit = cells->limits[status];
        bool is_minimum = status <= GRAPH_CELL_FEW_COUNTS || status == GRAPH_CELL_FEW_GENES;
        if (limit > 0 && (is_minimum ? values[status] < limit : values[status] > limit)) {
            return (graph_cell_status)status;
        }
    }
    return GRAPH_CELL_KEPT;
}

static graph_status judge_cells(scope *keep, const cell_measures *measures, graph_cells *cells) {
    TRY(NEW_HOST(keep, &cells->counts, cells->rows));
    TRY(NEW_HOST(keep, &cells->genes, cells->rows));
    TRY(NEW_HOST(keep, &cells->mito_shares, cells->rows));
    TRY(NEW_HOST(keep, &cells->statuses, cells->rows));
    TRY(NEW_HOST(keep, &cells->kept, cells->rows));
    cells->measured = true;
    cells->tallies[GRAPH_CELL_KEPT] = 0;
    for (int64_t row = 0; row < cells->rows; row++) {
        const cell_measures *cell = &measures[row];
        cells->counts[row] = cell->counts;
        cells->genes[row] = cell->genes;
        cells->mito_shares[row] = cell->counts > 0 ? cell->mito_counts / cell->counts : 0;
        graph_cell_status status = judge_cell(cells, row);
        cells->statuses[row] = (int32_t)status;
        cells->kept[cells->tallies[GRAPH_CELL_KEPT]] = (int32_t)row;
        cells->tallies[status]++;
    }
    return GRAPH_OK;
}

static graph_status refuse_limits(graph_context *context, const graph_cells *cells) {
    int most = GRAPH_CELL_FEW_COUNTS;
    for (int status = most; status < STATUS_COUNT; status++) {
        most = cells->tallies[status] > cells->tallies[most] ? status : most;
    }
    return FAIL(context, GRAPH_ERROR_DATA,
                "no cell is within the limits: %lld are dropped as %s, at a limit of %g; relax it",
                (long long)cells->tallies[most], STATUS_NAMES[most], cells->limits[most]);
}

static graph_status copy_kept_rows(call *frame, cells_job *job, graph_cells *cells) {
    graph_context *context = frame->context;
    graph_array kept = graph_cells_kept(cells);
    csr_view *out = &job->out;
    TRY(array_import(&frame->scratch, &kept, GRAPH_INT32, true, "counts", (void *)&job->kept));
    if (job->matrix.offsets) {
        *out = (csr_view){.rows = kept.rows, .cols = job->matrix.cols};
        TRY(NEW_ZEROED(&frame->result, &out->offsets, out->rows + 1));
        TRY(context->backend->preprocess->size_kept_cell(context, job, out->rows));
        TRY(context->backend->primitives->sum_lengths(&frame->scratch, out->offsets, out->rows,
                                                      &out->entries));
        TRY(NEW(&frame->result, &out->indices, out->entries));
        TRY(NEW(&frame->result, &out->values, out->entries));
    } else {
        TRY(dense_new(&frame->result, kept.rows, job->matrix.cols, matrix_value_type(cells->matrix),
                      out));
    }
    cells->own_matrix =
        (graph_matrix){.rows = out->rows, .cols = out->cols, .device = context->device};
    matrix_fill(&cells->own_matrix, *out);
    cells->matrix = &cells->own_matrix;
    return context->backend->preprocess->copy_kept_cell(context, job, out->rows);
}

/* Without a table, the kept rows are named by their positions in the input. */
static graph_status copy_kept_names(scope *keep, graph_cells *cells) {
    const graph_table *table = cells->names;
    graph_table *names = &cells->own_names;
    names->format = "names";
    names->ids.count = cells->rows;
    if (table) {
        memcpy(names->name, table->name, sizeof names->name);
        names->ids = table->ids;
        names->labels = table->labels;
        names->attributes = table->attributes;
        TRY(ids_select(keep, &table->classes, NULL, table->classes.count, &names->classes));
    }
    TRY(table_keep_vertices(keep, names, cells->kept, cells->tallies[GRAPH_CELL_KEPT]));
    names->cols = 0;
    cells->names = names;
    return GRAPH_OK;
}

/* `asked` says that the caller's options declare the rows to be cells. */
static graph_status measure_and_select(call *frame, const graph_cells_options *options, bool asked,
                                       graph_cells *cells) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    cells_job job = {0};
    cell_measures *measures = NULL;
    TRY(cells->names ? check_names(context, "rows", cells->names->rows, cells->rows) : GRAPH_OK);
    TRY(prepare_view(scratch, cells->matrix, true, &job.matrix));
    TRY(mark_mito_genes(scratch, options->columns, options->max_mito_share > 0, &job));
    TRY(NEW(scratch, &job.measures, cells->rows));
    TRY(context->backend->preprocess->measure_cell(context, &job, cells->rows));
    TRY(NEW_HOST_COPY(scratch, &measures, job.measures, cells->rows));
    for (int64_t row = 0; row < cells->rows; row++) {
        if (measures[row].has_negative) {
            return asked ? FAIL(context, GRAPH_ERROR_DATA,
                                "row %lld has a negative value, counting from 0, so these are not "
                                "counts; select cells by their raw counts",
                                (long long)row)
                         : GRAPH_OK;
        }
    }
    if (options->empty_droplets != GRAPH_DROPLETS_KEEP) {
        bool are_droplets = options->empty_droplets == GRAPH_DROPLETS_DROP ||
                            names_show_cells(cells->names, options->columns);
        double *limit = &cells->limits[GRAPH_CELL_EMPTY];
        TRY(are_droplets ? find_empty_limit(scratch, cells->matrix, measures, limit) : GRAPH_OK);
    }
    TRY(judge_cells(&frame->result, measures, cells));
    if (cells->tallies[GRAPH_CELL_KEPT] == cells->rows) {
        return GRAPH_OK;
    }
    TRY(cells->tallies[GRAPH_CELL_KEPT] > 0 ? GRAPH_OK : refuse_limits(context, cells));
    TRY(copy_kept_rows(frame, &job, cells));
    return copy_kept_names(&frame->result, cells);
}

static graph_status select_cells(call *frame, const graph_matrix *counts, const graph_table *table,
                                 const graph_cells_options *given) {
    graph_context *context = frame->context;
    graph_cells_options options = {0};
    graph_cells *cells = NULL;
    TRY(matrix_check(context, counts, "counts"));
    TRY(sized_struct_read(context, given, &options, sizeof options));
    TRY(NEW_RESULT(frame, &cells));
    cells->matrix = counts;
    cells->names = table;
    cells->rows = cells->tallies[GRAPH_CELL_KEPT] = counts->rows;
    options.columns = options.columns ? options.columns : table;
    bool asked = options.empty_droplets != GRAPH_DROPLETS_AUTO;
    TRY(read_limits(context, &options, cells->limits, &asked));
    /* Sums of normalised values say nothing of a cell's quality. */
    bool may_count = !table || table->cell_values < VALUES_FRACTIONS;
    return asked || (may_count && names_show_cells(table, options.columns))
               ? measure_and_select(frame, &options, asked, cells)
               : GRAPH_OK;
}

static graph_status list_status_names(scope *scratch, char separator, escaped_ids *escaped) {
    id_list names = {.count = STATUS_COUNT, .given = true};
    TRY(NEW_HOST(scratch, &names.offsets, STATUS_COUNT + 1));
    names.offsets[0] = 0;
    for (int status = 0; status < STATUS_COUNT; status++) {
        names.offsets[status + 1] = names.offsets[status] + (int64_t)strlen(STATUS_NAMES[status]);
    }
    TRY(NEW_HOST(scratch, &names.text, names.offsets[STATUS_COUNT]));
    for (int status = 0; status < STATUS_COUNT; status++) {
        span_copy(names.text + names.offsets[status], span_of(STATUS_NAMES[status]));
    }
    return ids_escape(scratch, &names, format_field, separator, escaped);
}

static graph_status write_cells(scope *scratch, const char *path, const graph_cells *cells,
                                const graph_table *table) {
    static const char *const headers[] = {"counts", "genes", "mito_share", "status"};
    graph_context *context = scratch->context;
    REQUIRE(context, cells);
    row_output output = {.id_header = "vertex", .headers = headers};
    TRY(row_output_choose_separator(context, path, "cells", &output.separator));
    if (!cells->measured) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the rows were not taken for cells, so they have no measures; set "
                    "`empty_droplets` or a limit");
    }
    TRY(table ? check_names(context, "rows", table->rows, cells->rows) : GRAPH_OK);
    graph_array columns[] = {graph_cells_counts(cells), graph_cells_genes(cells),
                             graph_cells_mito_shares(cells), graph_cells_statuses(cells)};
    escaped_ids statuses;
    TRY(row_output_gather(scratch, table, columns, sizeof columns / sizeof *columns, true,
                          &output));
    TRY(list_status_names(scratch, output.separator, &statuses));
    output.columns[output.count - 1].names = &statuses;
    return row_output_write(scratch, path, &output);
}

const char *graph_cell_status_name(graph_cell_status status) {
    return (unsigned)status < STATUS_COUNT ? STATUS_NAMES[status] : NULL;
}

void graph_cells_options_init(graph_cells_options *options, size_t size) {
    graph_cells_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

graph_status graph_cells_select(graph_context *context, const graph_matrix *counts,
                                const graph_table *table, const graph_cells_options *options,
                                graph_cells **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, select_cells(&frame, counts, table, options));
}

graph_status graph_cells_write(graph_context *context, const char *path, const graph_cells *cells,
                               const graph_table *table) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_cells(&frame.scratch, path, cells, table));
}

void graph_cells_destroy(graph_cells *cells) {
    if (cells) {
        scope_close(&cells->memory);
    }
}

bool graph_cells_measured(const graph_cells *cells) {
    return cells && cells->measured;
}

graph_array graph_cells_counts(const graph_cells *cells) {
    return array_view(cells ? cells->counts : NULL, cells ? cells->rows : 0, GRAPH_FLOAT64,
                      GRAPH_HOST);
}

graph_array graph_cells_genes(const graph_cells *cells) {
    return array_view(cells ? cells->genes : NULL, cells ? cells->rows : 0, GRAPH_INT32,
                      GRAPH_HOST);
}

graph_array graph_cells_mito_shares(const graph_cells *cells) {
    return array_view(cells ? cells->mito_shares : NULL, cells ? cells->rows : 0, GRAPH_FLOAT64,
                      GRAPH_HOST);
}

graph_array graph_cells_statuses(const graph_cells *cells) {
    return array_view(cells ? cells->statuses : NULL, cells ? cells->rows : 0, GRAPH_INT32,
                      GRAPH_HOST);
}

graph_array graph_cells_kept(const graph_cells *cells) {
    return array_view(cells ? cells->kept : NULL, graph_cells_count(cells, GRAPH_CELL_KEPT),
                      GRAPH_INT32, GRAPH_HOST);
}

const graph_matrix *graph_cells_matrix(const graph_cells *cells) {
    return cells ? cells->matrix : NULL;
}

const graph_table *graph_cells_names(const graph_cells *cells) {
    return cells ? cells->names : NULL;
}

int64_t graph_cells_count(const graph_cells *cells, graph_cell_status status) {
    return cells && graph_cell_status_name(status) ? cells->tallies[status] : 0;
}

double graph_cells_limit(const graph_cells *cells, graph_cell_status status) {
    return cells && graph_cell_status_name(status) ? cells->limits[status] : 0;
}
