#include "io/read/feature_types.h"

#include "io/table/table_entries.h"

#include <graph/columns.h>

#include <stdio.h>

#define GENE_EXPRESSION "Gene Expression"

/* Cell Ranger lists no types before its version 3, when it counted nothing else. */
static bool is_gene(span type) {
    return span_length(type) == 0 || span_equal_any_case(type, span_of(GENE_EXPRESSION));
}

bool graph_columns_type_is_gene(const char *type) {
    return !type || is_gene(span_of(type));
}

graph_status feature_types_add(const reading *job, name_column *types, text_field type) {
    type = is_gene(type.text) ? plain_field(span_of(GENE_EXPRESSION)) : type;
    return name_column_add(job, types, type, job->text.line);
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

graph_status feature_types_select(reading *job, const name_column *types, const bool *eligible,
                                  int32_t **kept) {
    graph_table *table = job->table;
    bool *chosen = NULL;
    int32_t *places = NULL;
    TRY(NEW_HOST(job->scratch, &chosen, types->names.count));
    TRY(NEW_HOST(job->scratch, &places, table->cols));
    TRY(NEW_HOST(job->scratch, kept, table->cols));
    TRY(choose_types(job, &types->names, chosen));
    int32_t count = 0;
    for (int32_t col = 0; col < types->count; col++) {
        (*kept)[count] = col;
        places[col] = chosen[~types->keys[col]] && (!eligible || eligible[col]) ? count++ : DROPPED;
    }
    if (count == table->cols) {
        return GRAPH_OK;
    }
    TRY(ids_select(job->keep, &table->col_ids, *kept, count, &table->col_ids));
    if (table->symbols.given) {
        TRY(ids_select(job->keep, &table->symbols, *kept, count, &table->symbols));
    }
    return table_move_columns(job->keep, table, places, count);
}
