/* Reads the features.tsv or genes.tsv of a 10x folder. Each line has an id, and perhaps a symbol
 * and a type, such as Gene Expression, Antibody Capture or Peaks. */
#include "io/formats/formats.h"

#include "io/read/name_column.h"
#include "io/table/table_entries.h"

#include <stdio.h>

/* Cell Ranger lists no types before its version 3, when it counted nothing else. */
#define GENE_EXPRESSION "Gene Expression"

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
    type = span_length(type.text) > 0 ? type : plain_field(span_of(GENE_EXPRESSION));
    TRY(name_column_add(job, &features->ids, id, job->text.line));
    TRY(name_column_add(job, &features->symbols, symbol, job->text.line));
    return name_column_add(job, &features->types, type, job->text.line);
}

static graph_status read_lines(reading *job, feature_list *features) {
    TRY(reading_open_text(job));
    span line;
    TRY(text_peek_line(&job->text, &line));
    while (span_length(line) > 0) {
        TRY(read_line(job, line, features));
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

typedef struct shown_types {
    char text[256];
} shown_types;

/* Lists the types that are not `chosen`. */
static shown_types show_other_types(const dictionary *types, const bool *chosen) {
    shown_types shown = {""};
    for (int64_t type = 0; type < types->count; type++) {
        size_t length = strlen(shown.text);
        if (!chosen || !chosen[type]) {
            snprintf(shown.text + length, sizeof shown.text - length, "%s'%s'",
                     length > 0 ? ", " : "", span_excerpt(dictionary_name(types, type)).text);
        }
    }
    return shown;
}

/* Marks the type with this name, in any case of letters, and tells whether there is one. */
static bool choose_type(const dictionary *types, span name, bool *chosen) {
    bool found = false;
    for (int64_t type = 0; type < types->count; type++) {
        if (span_equal_any_case(dictionary_name(types, type), name)) {
            chosen[type] = found = true;
        }
    }
    return found;
}

static graph_status choose_listed_types(reading *job, const dictionary *types, bool *chosen) {
    for (const char *at = job->options.feature_types; at;) {
        const char *end = at + strcspn(at, ",");
        span name = span_trim((span){at, end});
        if (!choose_type(types, name, chosen)) {
            return READ_FAIL(job,
                             "has no features of the type '%s'; give --feature-types all, or some "
                             "of %s",
                             span_excerpt(name).text, show_other_types(types, NULL).text);
        }
        at = *end ? end + 1 : NULL;
    }
    return GRAPH_OK;
}

/* Types are measured on different scales, so they are mixed only if the caller asks. */
static graph_status choose_types(reading *job, const dictionary *types, bool *chosen) {
    const char *wanted = job->options.feature_types;
    bool all = wanted ? span_is(span_of(wanted), "all") : types->count <= 1;
    for (int64_t type = 0; type < types->count; type++) {
        chosen[type] = all;
    }
    if (all) {
        return GRAPH_OK;
    }
    if (wanted) {
        return choose_listed_types(job, types, chosen);
    }
    if (!choose_type(types, span_of(GENE_EXPRESSION), chosen)) {
        return READ_FAIL(job,
                         "has features of the types %s, and no " GENE_EXPRESSION
                         "; choose with --feature-types",
                         show_other_types(types, NULL).text);
    }
    reading_warn(job, 0, "only " GENE_EXPRESSION " is read; --feature-types can choose %s too",
                 show_other_types(types, chosen).text);
    return GRAPH_OK;
}

static graph_status keep_chosen_types(reading *job, const name_column *types) {
    graph_table *table = job->table;
    bool *chosen = NULL;
    int32_t *places = NULL;
    int32_t *kept = NULL;
    TRY(NEW_HOST(job->scratch, &chosen, types->names.count));
    TRY(NEW_HOST(job->scratch, &places, table->cols));
    TRY(NEW_HOST(job->scratch, &kept, table->cols));
    TRY(choose_types(job, &types->names, chosen));
    int32_t count = 0;
    for (int32_t col = 0; col < types->count; col++) {
        kept[count] = col;
        places[col] = chosen[~types->keys[col]] ? count++ : DROPPED;
    }
    if (count == table->cols) {
        return GRAPH_OK;
    }
    TRY(ids_select(job->keep, &table->col_ids, kept, count, &table->col_ids));
    TRY(ids_select(job->keep, &table->symbols, kept, count, &table->symbols));
    return table_move_columns(job->keep, table, places, count);
}

static graph_status read_features(reading *job, void *unused) {
    (void)unused;
    name_column empty = {.names = {.memory = job->scratch}};
    feature_list features = {empty, empty, empty};
    TRY(read_lines(job, &features));
    TRY(name_column_list(job, &features.ids, &job->table->col_ids));
    TRY(name_column_list(job, &features.symbols, &job->table->symbols));
    return keep_chosen_types(job, &features.types);
}

graph_status tenx_read_features(const reading *job, const char *path, const char *member) {
    return reading_run(job, path, member, read_features, NULL);
}
