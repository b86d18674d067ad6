/* Reads the features.tsv or genes.tsv of a 10x folder. Each line has an id, and perhaps a symbol
 * and a type, such as Gene Expression, Antibody Capture or Peaks. In a peaks.bed, each line has a
 * chromosome, a start and an end. */
#include "io/formats/formats.h"

#include "io/read/feature_types.h"

enum {
    PEAK_BYTES = 256 /* of a chromosome's name */
};

typedef struct feature_list {
    name_column ids;
    name_column symbols;
    name_column types;
} feature_list;

static graph_status read_line(reading *job, span line, feature_list *features) {
    field_cursor cursor = {.rest = line, .separator = '\t'};
    text_field id;
    text_field symbol;
    text_field type;
    field_next(&cursor, &id);
    field_next(&cursor, &symbol);
    field_next(&cursor, &type);
    symbol = span_length(symbol.text) > 0 ? symbol : id;
    TRY(name_column_add(job, &features->ids, id, job->text.line));
    TRY(name_column_add(job, &features->symbols, symbol, job->text.line));
    return feature_types_add(job, &features->types, type);
}

/* A peak is named as in Cell Ranger's .h5 files. */
static graph_status read_peak(reading *job, span line, feature_list *features) {
    span chromosome = span_next_word(&line);
    if (span_starts_with(chromosome, "#") || span_is_one_of(chromosome, "track browser")) {
        return GRAPH_OK;
    }
    int64_t start = 0;
    int64_t end = 0;
    char name[PEAK_BYTES + 2 * NUMBER_BYTES];
    if (span_length(chromosome) > PEAK_BYTES || !span_to_count(span_next_word(&line), &start) ||
        !span_to_count(span_next_word(&line), &end)) {
        return TEXT_FAIL(&job->text, job->text.line,
                         "this is not a peak; give a chromosome, a start and an end");
    }
    char *at = format_integer(stpcpy(span_copy(name, chromosome), ":"), start);
    text_field id = plain_field((span){name, format_integer(stpcpy(at, "-"), end)});
    TRY(name_column_add(job, &features->ids, id, job->text.line));
    TRY(name_column_add(job, &features->symbols, id, job->text.line));
    return feature_types_add(job, &features->types, plain_field(span_of("Peaks")));
}

static graph_status read_lines(reading *job, feature_list *features) {
    bool are_peaks = span_ends_with(source_inner_name(&job->source), TENX_PEAKS);
    name_column empty = {.names = {.memory = job->scratch}};
    *features = (feature_list){empty, empty, empty};
    TRY(reading_open_text(job));
    span line;
    TRY(text_peek_line(&job->text, &line));
    while (span_length(line) > 0) {
        TRY(are_peaks ? read_peak(job, line, features) : read_line(job, line, features));
        text_skip_line(&job->text);
        TRY(text_peek_line(&job->text, &line));
    }
    if (features->ids.count != job->table->cols) {
        return READ_FAIL(
            job, "has %lld names for the %lld columns of %s; give one a line, with no header",
            (long long)features->ids.count, (long long)job->table->cols, job->table->name);
    }
    return GRAPH_OK;
}

static graph_status read_features(reading *job, void *unused) {
    (void)unused;
    feature_list features;
    TRY(read_lines(job, &features));
    TRY(name_column_list(job, &features.ids, &job->table->col_ids));
    TRY(name_column_list(job, &features.symbols, &job->table->symbols));
    int32_t *kept = NULL;
    return feature_types_select(job, &features.types, NULL, &kept);
}

graph_status tenx_read_features(const reading *job, const char *path, const char *member) {
    return reading_run(job, path, member, read_features, NULL);
}

/* kb-python leaves the line empty for a gene that has no symbol. */
static graph_status read_symbols(reading *job, void *unused) {
    (void)unused;
    graph_table *table = job->table;
    name_column symbols = {.names = {.memory = job->scratch}};
    TRY(reading_open_text(job));
    for (span line;; text_skip_line(&job->text)) {
        TRY(text_peek_line(&job->text, &line));
        int64_t above = job->text.line - 1;
        if (span_length(line) > 0 ? above >= table->cols : above < table->cols) {
            return READ_FAIL(job, "does not fit the %lld columns of %s; give one name a line",
                             (long long)table->cols, table->name);
        }
        while (symbols.count < min64(above, table->cols)) {
            char digits[NUMBER_BYTES];
            span id = id_text(&table->col_ids, symbols.count, digits);
            TRY(name_column_add(job, &symbols, plain_field(id), 0));
        }
        if (span_length(line) == 0) {
            return name_column_list(job, &symbols, &table->symbols);
        }
        TRY(name_column_add(job, &symbols, plain_field(line), job->text.line));
    }
}

graph_status tenx_read_symbols(const reading *job, const char *path) {
    return reading_run(job, path, NULL, read_symbols, NULL);
}
