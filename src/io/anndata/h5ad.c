#include "io/anndata/h5ad.h"

#include "io/anndata/elements.h"
#include "io/attributes/labels.h"
#include "io/read/feature_types.h"
#include "io/read/values.h"
#include "io/table/element.h"

#include <graph/columns.h>

#include <stdio.h>
#include <stdlib.h>

/* Where the index of var has the genes' ids, these columns have their symbols, by the conventions
 * of CELLxGENE, scanpy, kb-python and Bioconductor. A later one is preferred. */
static const char SYMBOL_COLUMNS[] =
    "symbol symbols gene_name gene_names gene_symbol gene_symbols feature_name";

static void append_name(char *text, size_t size, const char *name) {
    size_t length = strlen(text);
    snprintf(text + length, size - length, "%s%s", length > 0 ? ", " : "", name);
}

/* Lists the matrices of features, but for `except`, as --layer takes them. */
static void list_layers(const hdf5_node *root, const hdf5_node *except, char *text, size_t size) {
    const hdf5_node *layers = node_child(root, "layers");
    text[0] = '\0';
    for (const hdf5_node *layer = layers ? layers->children.first : NULL; layer;
         layer = layer->next) {
        if (layer != except) {
            append_name(text, size, span_excerpt(span_of(layer->name)).text);
        }
    }
    const char *const paths[][2] = {{"raw/X", "raw"}, {"X", "X"}};
    for (size_t at = 0; at < sizeof paths / sizeof *paths; at++) {
        const hdf5_node *matrix = node_child(root, paths[at][0]);
        if (matrix && matrix != except) {
            append_name(text, size, paths[at][1]);
        }
    }
}

static graph_status refuse_layer(const hdf5_file *file, const char *name) {
    char known[MESSAGE_BYTES / 2];
    list_layers(file->root, NULL, known, sizeof known);
    node_list_children(node_child(file->root, "obsm"), "obsm/", known, sizeof known);
    node_list_children(node_child(file->root, "obsp"), "obsp/", known, sizeof known);
    bool wants_graph = !file->job->options.layer && strcmp(name, "X") != 0;
    return READ_FAIL(file->job, "has no matrix '%s'; %sgive --layer one of: %s",
                     span_excerpt(span_of(name)).text,
                     wants_graph ? "make a graph of its cells with knn or pipeline, or " : "",
                     known[0] ? known : "none, as it has no matrix");
}

static graph_status choose_matrix(const hdf5_file *file, hdf5_node **matrix, h5ad_origin *origin) {
    static const struct {
        const char *prefix;
        h5ad_columns columns;
    } places[] = {{"X", COLUMNS_OF_VAR},
                  {"layers/", COLUMNS_OF_VAR},
                  {"raw/X", COLUMNS_OF_RAW},
                  {"obsm/", COLUMNS_UNNAMED},
                  {"obsp/", COLUMNS_OF_OBS}};
    const graph_read_options *options = &file->job->options;
    const char *graph = options->prefer_lengths ? "obsp/distances" : "obsp/connectivities";
    const char *usual = options->expect == GRAPH_EXPECT_GRAPH ? graph : "X";
    const char *name = options->layer ? options->layer : usual;
    hdf5_node *layer = node_child(node_child(file->root, "layers"), name);
    bool is_raw = strcmp(name, "raw") == 0;
    *matrix = node_child(file->root, is_raw ? "raw/X" : name);
    if (is_raw && layer && *matrix) {
        return READ_FAIL(file->job, "has both raw and a layer of that name; give --layer raw/X or "
                                    "--layer layers/raw");
    }
    /* A layer goes by its bare name, unless that is X and the file has its own X. */
    if (layer && !(*matrix && strcmp(name, "X") == 0)) {
        *matrix = layer;
    }
    for (size_t at = 0; *matrix && at < sizeof places / sizeof *places; at++) {
        if (span_starts_with(span_of((*matrix)->path + 1), places[at].prefix)) {
            origin->columns = places[at].columns;
            snprintf(origin->matrix, sizeof origin->matrix, "%s", (*matrix)->path + 1);
            list_layers(file->root, *matrix, origin->others, sizeof origin->others);
            return GRAPH_OK;
        }
    }
    return refuse_layer(file, name);
}

static graph_status read_obs(hdf5_file *file) {
    const hdf5_node *obs = node_child(file->root, "obs");
    id_list names;
    TRY(frame_load_index(file, obs, &names));
    file->job->table->rows = names.count;
    TRY(names_make_row_ids(file->job, &names));
    return frame_load_attributes(file, obs);
}

int32_t graph_columns_symbol_rank(const char *name) {
    int32_t rank = 1;
    for (span rest = span_of(SYMBOL_COLUMNS); name && span_length(rest) > 0; rank++) {
        if (span_equal_any_case(span_of(name), span_next_word(&rest))) {
            return rank;
        }
    }
    return 0;
}

static hdf5_node *find_symbols(const hdf5_node *var) {
    hdf5_node *best = NULL;
    FOR_EACH_NODE (column, var->children) {
        if (graph_columns_symbol_rank(column->name) >
            graph_columns_symbol_rank(best ? best->name : NULL)) {
            best = column;
        }
    }
    return best;
}

/* A gene that has no symbol goes by its id. */
static graph_status read_symbols(hdf5_file *file, hdf5_node *column, const id_list *ids) {
    reading *job = file->job;
    id_list texts;
    name_column symbols = {.names = {.memory = job->scratch}};
    TRY(element_load_texts(file, column, ids->count, &texts));
    for (int64_t col = 0; col < ids->count; col++) {
        span symbol = id_text(&texts, col, NULL);
        symbol = span_length(symbol) > 0 ? symbol : id_text(ids, col, NULL);
        TRY(name_column_add(job, &symbols, plain_field(symbol), 0));
    }
    return name_column_list(job, &symbols, &job->table->symbols);
}

static graph_status select_types(hdf5_file *file, hdf5_node *column, h5ad_origin *origin) {
    reading *job = file->job;
    id_list texts = {0};
    name_column types = {.names = {.memory = job->scratch}};
    TRY(column ? element_load_texts(file, column, job->table->cols, &texts) : GRAPH_OK);
    for (int64_t col = 0; col < job->table->cols; col++) {
        span type = column ? id_text(&texts, col, NULL) : span_of("");
        TRY(feature_types_add(job, &types, plain_field(type)));
    }
    TRY(feature_types_select(job, &types, NULL, &origin->kept));
    scope_move(job->scratch, job->keep, origin->kept);
    return GRAPH_OK;
}

static graph_status check_size(const hdf5_file *file, const hdf5_node *matrix, const char *axis,
                               int64_t size, int64_t names) {
    return size == names
               ? GRAPH_OK
               : NODE_FAIL(file, matrix, "has %lld %s, and %lld are named; write the file again",
                           (long long)size, axis, (long long)names);
}

static graph_status read_var(hdf5_file *file, const hdf5_node *matrix, h5ad_origin *origin) {
    reading *job = file->job;
    hdf5_node *var = NULL;
    id_list ids;
    TRY(hdf5_require(file, file->root, h5ad_frame_of(origin->columns), &var));
    TRY(frame_load_index(file, var, &ids));
    TRY(check_size(file, matrix, "columns", job->table->cols, ids.count));
    TRY(names_from_texts(job, &ids, &job->table->col_ids));
    hdf5_node *symbols = find_symbols(var);
    TRY(symbols ? read_symbols(file, symbols, &ids) : GRAPH_OK);
    return select_types(file, node_child(var, "feature_types"), origin);
}

/* Tests the usual case, counts in float32, with SIMD. Adding 2^23 rounds a smaller float32 to a
 * whole number. */
static bool are_small_counts(graph_context *context, const float *values, int64_t count) {
    int others = 0;
#pragma omp parallel for simd num_threads(context_threads(context, count)) reduction(| : others)
    for (int64_t at = 0; at < count; at++) {
        others |= (values[at] < 0) | (values[at] + 0x1p23F - 0x1p23F != values[at]);
    }
    return !others;
}

static cell_values judge_values(graph_context *context, const graph_table *table) {
    bool has_negative = false;
    bool has_fraction = false;
    int64_t count = table->values.data ? table->entries : 0;
    if (table->values.type == GRAPH_FLOAT32 &&
        are_small_counts(context, table->values.data, count)) {
        return VALUES_COUNTS;
    }
#pragma omp parallel for num_threads(context_threads(context, count))                              \
    reduction(||                                                                                   \
              : has_negative, has_fraction)
    for (int64_t at = 0; at < count; at++) {
        double value = element_real(&table->values, at);
        has_negative |= value < 0;
        has_fraction |= fabs(value) < 0x1p52 && value != (double)(int64_t)value;
    }
    return has_negative ? VALUES_PROCESSED : has_fraction ? VALUES_FRACTIONS : VALUES_COUNTS;
}

/* scanpy names a graph by what its values are, perhaps after a key of the user's. */
static void describe_graph(reading *job, const hdf5_node *matrix) {
    graph_table *table = job->table;
    if (strcasestr(matrix->name, "distances")) {
        table->holds_distances = !reading_wants_weights(job, "none");
        /* Each cell lists only its nearest, but a distance is the same both ways. */
        table->direction =
            job->options.expect == GRAPH_EXPECT_GRAPH ? GRAPH_UNDIRECTED : table->direction;
    } else if (strcasestr(matrix->name, "connectivities") && !reading_wants_weights(job, "none")) {
        table->lost_lengths = true;
        reading_note_length_fault(job, 0,
                                  "connectivities are not lengths; give --layer obsp/distances, "
                                  "or count the edges with --weights none");
    }
}

static graph_status read_matrix(hdf5_file *file, hdf5_node *matrix, h5ad_origin *origin) {
    reading *job = file->job;
    graph_table *table = job->table;
    id_list ids = table->ids;
    TRY(element_load_matrix(file, matrix));
    table->ids = ids;
    TRY(check_size(file, matrix, "rows", table->rows, ids.count));
    if (origin->columns == COLUMNS_OF_OBS) {
        TRY(check_size(file, matrix, "columns", table->cols, ids.count));
    } else if (origin->columns != COLUMNS_UNNAMED) {
        TRY(read_var(file, matrix, origin));
    }
    TRY(values_finish_binary(job));
    table->is_features = origin->columns != COLUMNS_OF_OBS;
    if (!table->is_features) {
        describe_graph(job, matrix);
    }
    table->cell_values = origin->kept ? judge_values(job->keep->context, table) : VALUES_PROCESSED;
    return GRAPH_OK;
}

graph_status h5ad_read(hdf5_file *file) {
    reading *job = file->job;
    const byte_source *source = &job->source;
    h5ad_origin *origin = NULL;
    hdf5_node *matrix = NULL;
    TRY(elements_open(file));
    TRY(NEW_HOST(job->keep, &origin, 1));
    *origin = (h5ad_origin){0};
    if (source->size == 0 || strcmp(source->path, "-") == 0 ||
        fstat(source->descriptor, &origin->about) != 0 || !realpath(source->path, origin->path)) {
        origin->path[0] = '\0';
    }
    TRY(choose_matrix(file, &matrix, origin));
    TRY(read_obs(file));
    TRY(read_matrix(file, matrix, origin));
    job->table->origin = origin;
    const char *column = job->options.label_column;
    return column && !span_is(span_of(column), "none")
               ? attributes_make_labels(job, job->table, column, NULL)
               : GRAPH_OK;
}

static graph_status open_and_read_obs(hdf5_file *file, void *unused) {
    (void)unused;
    TRY(elements_open(file));
    return read_obs(file);
}

graph_status h5ad_read_obs(reading *job) {
    job->table->format = "h5ad";
    return hdf5_read_with(job, open_and_read_obs, NULL);
}
