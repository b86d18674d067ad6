/* Finds which column of a sheet has the ids, and which the names. The header alone cannot show
 * that, so both are judged by all their values. */
#include "io/attributes/sheet.h"
#include "io/detect/detection.h"

#include <stdio.h>

/* A column's name, or its number if it has none, for a message. */
static excerpt show_column(const sheet *source, int32_t index) {
    excerpt shown = span_excerpt(source->columns[index].name);
    if (!shown.text[0]) {
        snprintf(shown.text, sizeof shown.text, "%d", index + 1);
    }
    return shown;
}

graph_status sheet_find_chosen(const sheet *source, const char *option, const char *choice,
                               int32_t *column) {
    text_field *names = NULL;
    TRY(NEW_HOST(source->job->scratch, &names, source->count));
    for (int32_t index = 0; index < source->count; index++) {
        names[index] = plain_field(source->columns[index].name);
    }
    *column = column_find_chosen(names, source->count, span_of(choice));
    if (*column != NO_COLUMN || span_is(span_of(choice), "none")) {
        return GRAPH_OK;
    }
    return READ_FAIL(source->job,
                     "none of its %d columns is '%s'; give %s a name from the header, a number "
                     "from 1, or none",
                     source->count, span_excerpt(span_of(choice)).text, option);
}

/* What a column's values would be if they were ids. */
typedef struct id_candidate {
    int32_t *vertices; /* for each distinct value, its vertex or NO_NAME */
    int64_t matches;   /* the values that have a vertex */
    bool is_named;     /* whether the header is one for ids, such as "user_id" */
} id_candidate;

static graph_status match_values(sheet *source, int32_t index, id_candidate *candidate) {
    const sheet_column *column = &source->columns[index];
    *candidate = (id_candidate){.is_named = header_ends_in_id(column->name) ||
                                            span_is_one_of(column->name, "vertex node")};
    TRY(NEW_HOST(source->job->scratch, &candidate->vertices, column->values.count));
    for (int64_t code = 0; code < column->values.count; code++) {
        span value = dictionary_name(&column->values, code);
        int64_t vertex = NO_NAME;
        TRY(context_poll(source->job->scratch->context));
        /* Text matches no numbered vertex, and looking it up would normalise its Unicode. */
        if (source->vertices.ids.offsets || span_is_number(value)) {
            TRY(id_index_find(&source->vertices, value, &vertex));
        }
        candidate->vertices[code] = (int32_t)vertex;
        candidate->matches += vertex != NO_NAME;
    }
    return GRAPH_OK;
}

static int32_t vertex_of(const sheet *source, const id_candidate *candidates, int32_t index,
                         int64_t row) {
    int32_t code = source->columns[index].codes[row];
    return code == MISSING_VALUE ? NO_NAME : candidates[index].vertices[code];
}

static bool join_alike(const sheet *source, const id_candidate *candidates, int32_t first,
                       int32_t second) {
    for (int64_t row = 0; row < source->rows; row++) {
        if (vertex_of(source, candidates, first, row) !=
            vertex_of(source, candidates, second, row)) {
            return false;
        }
    }
    return true;
}

/* A column is likely if it matches over half as many vertices as the best one. Ages and counts
 * match some numbered vertices by chance, so a column that is not named for ids must also match
 * over half of the rows or of the vertices, unless it is the first. */
static bool is_likely(const sheet *source, const id_candidate *candidates, int32_t index,
                      int64_t most) {
    const id_candidate *candidate = &candidates[index];
    return 2 * candidate->matches > most &&
           (candidate->is_named || index == 0 ||
            2 * candidate->matches > min64(source->rows, source->vertices.ids.count));
}

/* Of the likely columns, those that are named for ids come first. */
static graph_status choose_ids(const sheet *source, const id_candidate *candidates,
                               int32_t *column) {
    int64_t most = 0;
    bool named = false;
    for (int32_t index = 0; index < source->count; index++) {
        most = max64(most, candidates[index].matches);
    }
    for (int32_t index = 0; index < source->count; index++) {
        named |= candidates[index].is_named && is_likely(source, candidates, index, most);
    }
    *column = NO_COLUMN;
    for (int32_t index = 0; index < source->count; index++) {
        if (candidates[index].is_named != named || !is_likely(source, candidates, index, most)) {
            continue;
        }
        if (*column != NO_COLUMN && !join_alike(source, candidates, *column, index)) {
            return READ_FAIL(source->job,
                             "the columns '%s' and '%s' may both hold the ids; choose with "
                             "--nodes-id",
                             show_column(source, *column).text, show_column(source, index).text);
        }
        *column = *column == NO_COLUMN ? index : *column;
    }
    return GRAPH_OK;
}

static graph_status take_in_order(const sheet *source, int32_t *vertices) {
    if (source->rows != source->vertices.ids.count) {
        return READ_FAIL(source->job,
                         "has %lld rows for the %lld vertices of %s; give one for each, or name a "
                         "column of ids with --nodes-id",
                         (long long)source->rows, (long long)source->vertices.ids.count,
                         source->vertices.table->name);
    }
    for (int32_t row = 0; row < source->rows; row++) {
        vertices[row] = row;
    }
    return GRAPH_OK;
}

/* Users and movies are both numbered from 1, so only the header shows whose ids these are. */
static graph_status refuse_ids_of_columns(const sheet *source, span header) {
    const graph_table *table = source->vertices.table;
    graph_column_role of_columns = table->transposed ? GRAPH_COLUMN_SOURCE : GRAPH_COLUMN_TARGET;
    for (int64_t at = 0; table->cols_apart == TWO_SIDES && at < table->column_count; at++) {
        span name = span_of(graph_table_column_name(table, at));
        if (table->columns[at].role == of_columns && span_length(name) > 0 &&
            span_equal_any_case(name, header)) {
            return READ_FAIL(source->job,
                             "its ids are under '%s', which are the columns of %s and not the "
                             "rows; %s --transpose",
                             span_excerpt(header).text, table->name,
                             table->transposed ? "leave out" : "give");
        }
    }
    return GRAPH_OK;
}

graph_status sheet_find_ids(sheet *source, int32_t *column, int32_t *vertices) {
    const char *choice = source->options.id_column;
    TRY(choice ? sheet_find_chosen(source, "--nodes-id", choice, column) : GRAPH_OK);
    if (choice && *column == NO_COLUMN) {
        return take_in_order(source, vertices);
    }
    id_candidate *candidates = NULL;
    TRY(NEW_HOST(source->job->scratch, &candidates, source->count));
    for (int32_t index = 0; index < source->count; index++) {
        TRY(!choice || index == *column ? match_values(source, index, &candidates[index])
                                        : GRAPH_OK);
    }
    TRY(choice ? GRAPH_OK : choose_ids(source, candidates, column));
    if (*column == NO_COLUMN || candidates[*column].matches == 0) {
        char digits[NUMBER_BYTES];
        const id_list *ids = &source->vertices.ids;
        return READ_FAIL(source->job,
                         "%s the ids of %s, such as '%s'; spell them as they are there, and choose "
                         "their column with --nodes-id, or give it none for rows in the order of "
                         "the vertices",
                         choice ? "the chosen column has none of" : "no column has",
                         source->vertices.table->name,
                         span_excerpt(ids->count > 0 ? id_text(ids, 0, digits) : span_of("")).text);
    }
    TRY(refuse_ids_of_columns(source, source->columns[*column].name));
    for (int64_t row = 0; row < source->rows; row++) {
        vertices[row] = vertex_of(source, candidates, *column, row);
    }
    return GRAPH_OK;
}

/* Whether an attribute is text and over half of its values are distinct, as names are. */
static bool tells_vertices_apart(const attribute *column, int64_t vertices, bool decimal_commas) {
    int64_t present = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        present += column->codes[vertex] != MISSING_VALUE;
    }
    return 2 * column->values.count > present &&
           attribute_detect_type(column, decimal_commas) == GRAPH_ATTRIBUTE_TEXT;
}

typedef enum name_evidence {
    NAMES_UNLIKELY,
    NAMES_POSSIBLE, /* the only attribute, or one without a header */
    NAMES_LIKELY,   /* "page_name" or "title" */
    NAMES_LABELLED, /* "label", as Gephi calls them */
    NAMES_CERTAIN   /* "name" */
} name_evidence;

static name_evidence judge_names(span header, const attribute_set *set, int32_t index,
                                 const id_list *ids, bool decimal_commas) {
    if (span_is(header, "name")) {
        return NAMES_CERTAIN;
    }
    if (!tells_vertices_apart(&set->columns[index], ids->count, decimal_commas)) {
        return NAMES_UNLIKELY;
    }
    if (header_means_name(header)) {
        return span_is(header, "label") ? NAMES_LABELLED : NAMES_LIKELY;
    }
    bool ids_are_names = ids->offsets != NULL;
    return !ids_are_names && (set->count == 1 || span_length(header) == 0) ? NAMES_POSSIBLE
                                                                           : NAMES_UNLIKELY;
}

/* Takes the likeliest attribute for the names, and returns another that is as likely, or NO_COLUMN.
 * `source` is NULL if the attributes came with the graph, where being the only one shows nothing.
 */
static int32_t rank_names(const sheet *source, const id_list *ids, attribute_set *set) {
    name_evidence best = NAMES_UNLIKELY;
    int32_t rival = NO_COLUMN;
    for (int32_t index = 0; index < set->count; index++) {
        span header = source ? source->columns[attribute_position(set, index)].name
                             : span_of(set->columns[index].name);
        name_evidence evidence =
            judge_names(header, set, index, ids, source && source->decimal_commas);
        evidence = source || evidence > NAMES_POSSIBLE ? evidence : NAMES_UNLIKELY;
        if (evidence > best) {
            best = evidence;
            set->name_column = index;
            rival = NO_COLUMN;
        } else if (evidence == best && best != NAMES_UNLIKELY && rival == NO_COLUMN) {
            rival = index;
        }
    }
    return rival;
}

void attributes_guess_names(attribute_set *set, const id_list *ids) {
    set->name_column = NO_COLUMN;
    rank_names(NULL, ids, set);
}

static graph_status choose_names(const sheet *source, attribute_set *set) {
    int32_t rival = rank_names(source, &source->vertices.ids, set);
    if (rival == NO_COLUMN) {
        return GRAPH_OK;
    }
    return READ_FAIL(source->job,
                     "the columns '%s' and '%s' may both hold the names; choose with --nodes-name, "
                     "or give it none",
                     show_column(source, attribute_position(set, set->name_column)).text,
                     show_column(source, attribute_position(set, rival)).text);
}

graph_status sheet_find_names(const sheet *source, attribute_set *set) {
    const char *choice = source->options.name_column;
    set->name_column = NO_COLUMN;
    if (!choice) {
        bool ids_are_names =
            set->id_column != NO_COLUMN && span_is(source->columns[set->id_column].name, "name");
        return ids_are_names ? GRAPH_OK : choose_names(source, set);
    }
    int32_t position = NO_COLUMN;
    TRY(sheet_find_chosen(source, "--nodes-name", choice, &position));
    set->name_column = attribute_at_position(set, position);
    return GRAPH_OK;
}
