/* Parses metadata, and gives a table the ids, column names, labels and flags that it holds. */
#include "io/metadata/metadata.h"
#include "io/table/table_entries.h"

static graph_status refuse_word(const reading *job, span word) {
    return TEXT_FAIL(&job->text, job->text.line,
                     "'%s' is out of place after '" METADATA_MARK
                     "'; write the file again, or remove the lines that have that mark",
                     span_excerpt(word).text);
}

/* Gives -1 for a byte that is not an upper-case hexadecimal digit. */
static int hexadecimal_value(char digit) {
    if (digit >= 'A' && digit <= 'F') {
        return digit - 'A' + 10;
    }
    return is_digit(digit) ? digit - '0' : -1;
}

/* Appends a word to `found->word`, decoding its hexadecimal escapes. A lone "%" is empty. */
static graph_status decode(reading *job, span word, metadata *found) {
    TRY(RESIZE_HOST(job->scratch, &found->word, found->word_bytes + span_length(word)));
    for (const char *at = word.at; at < word.end && !span_is(word, "%"); at++) {
        char byte = *at;
        if (byte == METADATA_ESCAPE) {
            if (word.end - at < 3 || hexadecimal_value(at[1]) < 0 || hexadecimal_value(at[2]) < 0) {
                return refuse_word(job, word);
            }
            byte = (char)(16 * hexadecimal_value(at[1]) + hexadecimal_value(at[2]));
            at += 2;
        }
        found->word[found->word_bytes++] = byte;
    }
    return GRAPH_OK;
}

static graph_status parse_words(reading *job, span words, name_column *list, metadata *found) {
    list->names.memory = job->scratch;
    while (span_length(words) > 0) {
        span word = span_next_word(&words);
        bool continues = span_ends_with(word, "\\");
        word.end -= continues;
        if (continues || found->word_bytes > 0 || span_has(word, METADATA_ESCAPE)) {
            TRY(decode(job, word, found));
            word = (span){found->word, found->word + found->word_bytes};
        }
        if (!continues) {
            found->word_bytes = 0;
            TRY(name_column_add(job, list, plain_field(word), max64(job->text.line, 1)));
        }
    }
    return context_poll(job->scratch->context);
}

static graph_status parse_range(const reading *job, span words, id_list *range) {
    span rest = words;
    *range = (id_list){.given = true};
    bool valid = span_to_count(span_next_word(&rest), &range->first) &&
                 span_to_count(span_next_word(&rest), &range->count) && range->count <= INT32_MAX &&
                 range->first - 1 <= INT64_MAX - range->count;
    return valid ? GRAPH_OK : refuse_word(job, words);
}

graph_status metadata_parse_line(reading *job, span line, metadata *found) {
    line = span_trim(line);
    line.at += span_starts_with(line, "%");
    line = span_trim(line);
    if (!span_is(span_next_word(&line), METADATA_MARK)) {
        return GRAPH_OK;
    }
    span key = span_next_word(&line);
    line = span_trim(line);
    found->holds_distances |= span_is(key, "values") && span_is(line, "distances");
    found->lost_lengths |= span_is(key, "values") && span_is(line, "strengths");
    found->two_sides |= span_is(key, "sides") && span_is(line, "two");
    found->rows_among_columns |= span_is(key, "sides") && span_is(line, "one");
    found->unlabelled |= span_is(key, "unlabelled");
    for (int way = 0; way <= GRAPH_AS_LISTED && span_is(key, "direction"); way++) {
        if (METADATA_DIRECTIONS[way] && span_is(line, METADATA_DIRECTIONS[way])) {
            found->has_direction = true;
            found->direction = (graph_direction)way;
        }
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        if (span_is(key, METADATA_LIST_KEYS[list])) {
            return parse_words(job, line, &found->lists[list], found);
        }
        if (list < LIST_COLUMN_SYMBOLS && span_is(key, METADATA_RANGE_KEYS[list])) {
            return parse_range(job, line, &found->ranges[list]);
        }
    }
    return GRAPH_OK;
}

/* `ids->given` stays false if the metadata has no such list. */
static graph_status make_ids(reading *job, const metadata *found, metadata_list list,
                             id_list *ids) {
    const name_column *names = &found->lists[list];
    if (names->count == 0) {
        *ids = list < LIST_COLUMN_SYMBOLS ? found->ranges[list] : (id_list){0};
        return GRAPH_OK;
    }
    if (list == LIST_ROW_IDS && names->repeat_line) {
        return refuse_word(job, dictionary_name(&names->names, names->repeated));
    }
    return name_column_list(job, names, ids);
}

static graph_status check_count(const reading *job, int64_t count, const char *what, int64_t wanted,
                                const char *owners) {
    if (count != wanted) {
        return READ_FAIL(job,
                         "its metadata has %lld %s for %lld %s; write the file again, or remove "
                         "the lines that have '" METADATA_MARK "'",
                         (long long)count, what, (long long)wanted, owners);
    }
    return GRAPH_OK;
}

static graph_status name_matrix(reading *job, const metadata *found, id_list ids, id_list col_ids) {
    graph_table *table = job->table;
    if (ids.given) {
        TRY(check_count(job, ids.count, "ids", table->rows, "rows"));
        table->ids = ids;
    }
    if (!col_ids.given) {
        return GRAPH_OK;
    }
    TRY(check_count(job, col_ids.count, "names", table->cols, "columns"));
    table->col_ids = col_ids;
    TRY(make_ids(job, found, LIST_COLUMN_SYMBOLS, &table->symbols));
    return table->symbols.given
               ? check_count(job, table->symbols.count, "symbols", table->cols, "columns")
               : GRAPH_OK;
}

static graph_status restore_labels(reading *job, metadata *found) {
    graph_table *table = job->table;
    name_column *labels = &found->lists[LIST_LABELS];
    if (found->unlabelled) {
        table->labels = NULL;
        table->classes = (id_list){0};
    }
    if (labels->count == 0) {
        return GRAPH_OK;
    }
    TRY(check_count(job, labels->count, "labels", table->rows, "rows"));
    job->is_ours = true;
    return name_column_make_labels(job, labels);
}

/* The rows are a subset of the columns, as in one shard of a kNN graph. If the caller wants a
 * graph, its vertices are all of the columns. */
static graph_status settle_one_side(reading *job) {
    graph_table *table = job->table;
    if (job->options.expect != GRAPH_EXPECT_GRAPH || job->options.shares > 1 ||
        !table->col_ids.given) {
        table->cols_apart =
            "these are a part of them, or in another order; read the file as a graph";
        return GRAPH_OK;
    }
    TRY(table_make_canonical(job->keep, table));
    table->labels = NULL;
    table->classes = table->symbols = (id_list){0};
    return table_place_entries(job->scratch, table, table->col_ids, (id_list){0});
}

graph_status metadata_apply(reading *job, metadata *found) {
    graph_table *table = job->table;
    id_list ids;
    id_list col_ids;
    TRY(make_ids(job, found, LIST_ROW_IDS, &ids));
    TRY(make_ids(job, found, LIST_COLUMN_IDS, &col_ids));
    if (strcmp(table->format, "edges") == 0 && ids.given && table->symmetry == GRAPH_GENERAL) {
        TRY(table_place_entries(job->scratch, table, ids, col_ids));
    } else {
        TRY(name_matrix(job, found, ids, col_ids));
    }
    TRY(restore_labels(job, found));
    TRY(found->rows_among_columns ? settle_one_side(job) : GRAPH_OK);
    if (found->two_sides) {
        table->cols_apart = TWO_SIDES;
    }
    if (found->has_direction) {
        table->direction = found->direction;
    }
    bool as_written = reading_wants_values_as_written(job);
    table->lost_lengths |= found->lost_lengths && as_written;
    table->holds_distances |= found->holds_distances && as_written && table->values.data;
    return GRAPH_OK;
}
