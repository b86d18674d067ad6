/* Chooses a file's format, and runs its reader. */
#include "graph/runtime/team.h"
#include "io/detect/layout.h"
#include "io/formats/formats.h"
#include "io/metadata/metadata.h"
#include "io/read/read_part.h"
#include "io/table/places.h"
#include "io/table/table_entries.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct input_format {
    const char *name;
    const char *extensions;
    bool (*recognise)(const byte_source *source); /* by its first bytes; may be NULL */
    graph_status (*read)(reading *job);
} input_format;

enum {
    FORMAT_EDGES,
    FORMAT_TABLE,
    FORMAT_TENX
};

/* "edges" and "table" are the fallbacks for delimited text under any extension. */
static const input_format FORMATS[] = {
    [FORMAT_EDGES] = {"edges", "edges edgelist el konect", NULL, edge_list_read},
    [FORMAT_TABLE] = {"table", "", NULL, feature_table_read},
    [FORMAT_TENX] = {"10x", "", tenx_recognise, tenx_read},
    {"h5ad", "h5ad h5 hdf5 hdf loom", hdf5_recognise, hdf5_read},
    {"mtx", "mtx mm", matrix_market_recognise, matrix_market_read},
    {"metis", "graph metis mgraph", NULL, metis_read},
    {"npz", "npz", npz_recognise, npz_read},
    {"npy", "npy", npy_recognise, npy_read},
    {"svmlight", "svm svmlight libsvm", svmlight_recognise, svmlight_read},
    {"fvecs", "fvecs", NULL, fvecs_read},
    {"graphml", "graphml graphmlz", graphml_recognise, graphml_read},
    {"gml", "gml", gml_recognise, gml_read},
    {"pajek", "net paj pajek", pajek_recognise, pajek_read},
    {"dimacs", "gr col clq dimacs", dimacs_recognise, dimacs_read},
    {"adjlist", "adjlist", adjacency_list_recognise, adjacency_list_read},
    {"word2vec", "", word_vectors_recognise, word_vectors_read},
};

enum {
    FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS
};

#define AS_GRAPHML "export it as GraphML"
#define WITH_NETWORKX "read it with NetworkX, and write GraphML"

/* Formats that cannot be read. They are recognised so that they are never misread as text. */
static const struct {
    const char *extensions;
    const char *magic; /* how it may begin, with | between the ways; may be NULL */
    const char *title;
    const char *remedy;
} FOREIGN_FORMATS[] = {
    {"xlsx xlsm xls ods", "\xD0\xCF\x11\xE0", "a spreadsheet (xlsx, xls or ods)",
     "save the sheet as CSV"},
    {"parquet pq", "PAR1\x15", "Parquet", "export it with pandas.read_parquet(IN).to_csv(OUT)"},
    {"mat", "MATLAB 5.0", "a MATLAB file",
     "export it with scipy.io.mmwrite(OUT, scipy.io.loadmat(IN)[NAME])"},
    {"gexf", NULL, "GEXF", AS_GRAPHML},
    {"xgmml", NULL, "XGMML", AS_GRAPHML},
    {"gdf", "nodedef>", "GDF", AS_GRAPHML},
    {"gt", "\xE2\x9B\xBE gt", "a file of graph-tool", AS_GRAPHML},
    {"tlp", "(tlp ", "a file of Tulip", "export it as GML"},
    {"dot gv", "digraph |digraph{|strict digraph|strict graph|graph {|graph{|graph G {|graph \"",
     "Graphviz's DOT", "convert it with gv2gml"},
    {"json jsonl cyjs", "{\"|{\n|{\r|[{|[\n|[\r", "JSON",
     AS_GRAPHML ", or if it is an edge list, use --from edges"},
    {"", "dl n=|dl n =|dl\n|dl\r", "UCINET's DL", "export it for Pajek"},
    {"g6 s6", ">>graph6<<|>>sparse6<<", "graph6 or sparse6", WITH_NETWORKX},
    {"", "LEDA.GRAPH", "a graph of LEDA", WITH_NETWORKX},
    {"lgl", NULL, "LGL", "read it with igraph, and write GraphML"},
    {"", "AdjacencyGraph|WeightedAdjacencyGraph", "Ligra's list of offsets", "write an edge list"},
    {"pkl pickle gpickle", "\x80\x02\x63|\x80\x03\x63|\x80\x04\x95|\x80\x05\x95", "a Python pickle",
     "export a graph with networkx.write_graphml, an array with numpy.save, or word vectors with "
     "gensim's save_word2vec_format"},
    {"rds rda rdata", NULL, "a file of R",
     "export it with write.csv, Matrix::writeMM or "
     "igraph::write_graph"},
    {"feather arrow", "ARROW1", "Arrow", "export it with pandas.read_feather(IN).to_csv(OUT)"},
    {"ftz", "\xBA\x16\x4F\x2F", "a fastText model", "use the .vec file of its word vectors"},
};

void graph_read_options_init(graph_read_options *options, size_t size) {
    graph_read_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

const char *graph_read_format_name(int32_t index) {
    return index >= 0 && index < FORMAT_COUNT ? FORMATS[index].name : NULL;
}

static bool has_magic(span head, const char *magic) {
    for (const char *end = NULL; magic; magic = *end ? end + 1 : NULL) {
        end = strchrnul(magic, '|');
        span start = {head.at, head.at + min64(span_length(head), end - magic)};
        if (span_equal_any_case(start, (span){magic, end})) {
            return true;
        }
    }
    return false;
}

static graph_status refuse_foreign(graph_context *context, const char *shown, span name,
                                   span head) {
    span extension = path_extension(path_without(name, COMPRESSED_EXTENSIONS));
    for (size_t i = 0; i < sizeof FOREIGN_FORMATS / sizeof *FOREIGN_FORMATS; i++) {
        bool by_name = span_is_one_of(extension, FOREIGN_FORMATS[i].extensions);
        if (by_name || has_magic(head, FOREIGN_FORMATS[i].magic)) {
            return FAIL(context, GRAPH_ERROR_UNSUPPORTED, "%s: %s %s, which cannot be read; %s",
                        shown, by_name ? "by its name this is" : "this is",
                        FOREIGN_FORMATS[i].title, FOREIGN_FORMATS[i].remedy);
        }
    }
    return GRAPH_OK;
}

/* NULL if no format has that extension. */
static const input_format *find_by_extension(span extension) {
    for (const input_format *format = FORMATS; format < FORMATS + FORMAT_COUNT; format++) {
        if (span_is_one_of(extension, format->extensions)) {
            return format;
        }
    }
    return NULL;
}

static bool chooses_columns(const graph_read_options *options) {
    return options->ends || options->triplets || options->id_column || options->label_column ||
           options->columns || options->drop_columns;
}

/* Whether other delimited text often has this format's extensions, so options override them. */
static bool is_often_misnamed(const input_format *format) {
    return format->read == edge_list_read || format->read == metis_read ||
           format->read == matrix_market_read;
}

static graph_status detect(reading *job, const input_format **format) {
    const byte_source *source = &job->source;
    span name = source_inner_name(source);
    TRY(refuse_foreign(job->keep->context, source->name, name, text_head(source)));
    for (*format = FORMATS; *format < FORMATS + FORMAT_COUNT; ++*format) {
        if ((*format)->recognise && (*format)->recognise(source)) {
            return GRAPH_OK;
        }
    }
    *format = find_by_extension(path_extension(name));
    if (*format && !(chooses_columns(&job->options) && is_often_misnamed(*format))) {
        return GRAPH_OK;
    }
    TRY(detect_layout(job, TEXT_UNKNOWN));
    *format = &FORMATS[job->layout->kind == TEXT_FEATURES ? FORMAT_TABLE : FORMAT_EDGES];
    return GRAPH_OK;
}

/* Whether the caller wants a file of ours read in another way than it was written. */
static bool is_read_otherwise(const graph_read_options *options, const char *format) {
    if (options->format && !span_is(span_of(options->format), format)) {
        return true;
    }
    return (options->header == GRAPH_HEADER_NO || chooses_columns(options)) &&
           span_is_one_of(span_of(format), "edges table");
}

typedef struct read_plan {
    const input_format *format; /* NULL unless the caller chose one */
    const graph_team *team;     /* NULL unless several ranks read the file */
    bool is_divided;            /* the reader has given each rank only its part */
} read_plan;

static bool can_divide(const input_format *format, const graph_read_options *options) {
    return (format->read == edge_list_read || format->read == matrix_market_read) &&
           !options->like && !options->places;
}

static graph_status run_reader(reading *job, void *state) {
    read_plan *plan = state;
    const input_format *format = plan->format;
    TRY(plan->team ? reading_check_same_file(job, plan->team) : GRAPH_OK);
    metadata described = {0};
    excerpt written_as;
    TRY(metadata_file_read(job, &described, &written_as));
    job->is_ours = written_as.text[0] && !is_read_otherwise(&job->options, written_as.text);
    for (int index = 0; job->is_ours && index < FORMAT_COUNT; index++) {
        format = strcmp(written_as.text, FORMATS[index].name) == 0 ? &FORMATS[index] : format;
    }
    /* Metadata names the columns, so `like` is not needed to find their base and number. */
    if (job->is_ours &&
        (described.lists[LIST_COLUMN_IDS].count > 0 || described.ranges[LIST_COLUMN_IDS].given)) {
        job->options.like = NULL;
    }
    if (!format) {
        TRY(detect(job, &format));
    }
    memcpy(job->table->name, job->source.name, sizeof job->table->name);
    job->table->format = format->name;
    TRY(reading_check_column_options(job));
    /* An edge list's reader, and metadata, may say otherwise. */
    job->table->direction = format_direction(format->name);
    job->team = can_divide(format, &job->options) ? plan->team : NULL;
    TRY(format->read(job));
    plan->is_divided = job->team != NULL;
    return job->is_ours ? metadata_apply(job, &described) : GRAPH_OK;
}

static graph_status check_options(graph_context *context, const graph_read_options *options) {
    if (options->header < GRAPH_HEADER_AUTO || options->header > GRAPH_HEADER_NO) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`header` is %lld; give a graph_header",
                    (long long)options->header);
    }
    if (options->expect < GRAPH_EXPECT_ANY || options->expect > GRAPH_EXPECT_FEATURES) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`expect` is %lld; give a graph_expectation",
                    (long long)options->expect);
    }
    if (options->shares < 0 || options->shares > INT32_MAX || options->share < 0 ||
        options->share >= max64(1, options->shares)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no share %lld of %lld; count from 0, and below `shares`",
                    (long long)options->share, (long long)options->shares);
    }
    return GRAPH_OK;
}

static graph_status read_matrix(reading *job, const char *path, read_plan *plan) {
    graph_context *context = job->keep->context;
    const input_format *format = NULL;
    if (job->options.format) {
        int32_t index = 0;
        TRY(format_find_named(context, job->options.format, graph_read_format_name, &index));
        format = &FORMATS[index];
    }
    struct stat about;
    if ((!format || format == &FORMATS[FORMAT_TENX]) && strcmp(path, "-") != 0 &&
        stat(path, &about) == 0 && S_ISDIR(about.st_mode)) {
        job->table->format = FORMATS[FORMAT_TENX].name;
        return tenx_read_folder(job, path);
    }
    /* Check the file's own name first, since some unsupported formats are zip archives. */
    TRY(format ? GRAPH_OK : refuse_foreign(context, path, span_of(path), span_of("")));
    plan->format = format;
    return reading_run(job, path, NULL, run_reader, plan);
}

graph_direction format_direction(const char *name) {
    return span_is_one_of(span_of(name), "edges mtx") ? GRAPH_DIRECTION_AUTO : GRAPH_AS_LISTED;
}

graph_status format_find_named(graph_context *context, const char *name,
                               const char *(*name_of)(int32_t index), int32_t *index) {
    char known[256] = "";
    for (*index = 0; name_of(*index); ++*index) {
        if (span_is(span_of(name), name_of(*index))) {
            return GRAPH_OK;
        }
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, " %s", name_of(*index));
    }
    return FAIL(context, GRAPH_ERROR_UNSUPPORTED, "there is no format called '%s'; use one of:%s",
                span_excerpt(span_of(name)).text, known);
}

/* Aligns features with `like`, or makes a graph with two sides bipartite. A graph that is read with
 * `like` lists pairs of that table's rows, and is left as it is. */
static graph_status settle_sides(reading *job, const graph_table *like) {
    if (job->options.places) {
        return table_arrange_places(job->keep, job->scratch, job->table, &job->options, like);
    }
    if (job->options.expect != GRAPH_EXPECT_GRAPH) {
        return table_align_columns(job->keep, job->scratch, job->table, like);
    }
    reading_without_file(job, job->table->name);
    return like ? GRAPH_OK : table_join_sides(job);
}

/* Fails if the caller chose among layers, genomes or types of feature in a file that has none. */
static graph_status check_cell_options(const reading *job) {
    const struct {
        const char *choice;
        const char *option;
        const char *formats;
        const char *fault;
    } choices[] = {
        {job->options.feature_types, "--feature-types", "10x h5ad",
         "is neither 10x data nor an .h5ad, so its features have no types"},
        {job->options.layer, "--layer", "h5ad", "is not an .h5ad, so it has no layers"},
        {job->options.genome, "--genome", "10x", NO_GENOMES},
    };
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if (choices[i].choice && !span_is_one_of(span_of(job->table->format), choices[i].formats)) {
            return FAIL(job->keep->context, GRAPH_ERROR_DATA, "%s: %s; leave out %s",
                        job->table->name, choices[i].fault, choices[i].option);
        }
    }
    return GRAPH_OK;
}

static graph_status read_table(call *frame, const char *path, const graph_read_options *options,
                               const graph_team *team) {
    reading job = {0};
    TRY(sized_struct_read(frame->context, options, &job.options, sizeof job.options));
    TRY(check_options(frame->context, &job.options));
    TRY(reading_begin(frame, path, &job));
    /* Before a transposition, the file's columns are not those that `like` has. */
    const graph_table *like = job.options.like;
    job.options.like = job.options.transpose ? NULL : like;
    read_plan plan = {.team = team->ranks > 1 ? team : NULL};
    TRY(read_matrix(&job, path, &plan));
    TRY(like ? GRAPH_OK : check_cell_options(&job));
    if (job.options.ids) {
        TRY(names_read_file(&job, job.options.ids, NULL, GRAPH_AXIS_ROWS));
    }
    if (job.options.column_ids) {
        TRY(names_read_file(&job, job.options.column_ids, NULL, GRAPH_AXIS_COLS));
    }
    TRY(job.options.transpose ? table_transpose(job.keep, job.table) : GRAPH_OK);
    TRY(settle_sides(&job, like));
    TRY(plan.team && !plan.is_divided ? table_keep_part(job.keep, team, job.table) : GRAPH_OK);
    return job.options.shares > 1 ? reading_keep_shard(&job) : GRAPH_OK;
}

graph_status graph_table_read(graph_context *context, const char *path,
                              const graph_read_options *options, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, read_table(&frame, path, options, &SOLO));
}

graph_status graph_table_read_part(graph_context *context, const char *path,
                                   const graph_read_options *options, const graph_team *team,
                                   graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    graph_team ranks;
    graph_status status = team_import(context, team, &ranks);
    return call_end(&frame,
                    status == GRAPH_OK ? read_table(&frame, path, options, &ranks) : status);
}
