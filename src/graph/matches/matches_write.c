/* Writes the pairs, and each record's group, as delimited text. */
#include "graph/matches/matches_state.h"
#include "io/results/row_output.h"
#include "io/table/element.h"

/* The headers of the pairs' ids are those of any search, so that the file reads as an edge list. */
static const char *const PAIR_HEADERS[] = {"source target similarity source_text target_text",
                                           "query match similarity query_text match_text"};
static const char *const GROUP_HEADERS[] = {
    "id group size representative text representative_text",
    "file id group size representative_file representative text representative_text"};

/* A set's ids and texts, quoted for the output. */
typedef struct escaped_set {
    escaped_ids ids;
    escaped_ids texts;
    char letter; /* that stands for it in the column `file` */
} escaped_set;

typedef struct match_output {
    const graph_matches *matches;
    char separator;
    escaped_set a;
    escaped_set b; /* the same as `a`, if there is only one set */
} match_output;

/* What the tables hold, for messages. */
static const char CONTENTS[] = "records with their texts";

static graph_status escape_set(scope *scratch, const graph_records *records, char separator,
                               escaped_set *out) {
    TRY(ids_escape(scratch, &records->ids, format_field, separator, &out->ids));
    return ids_escape(scratch, &records->texts, format_field, separator, &out->texts);
}

static char *put_name(char *at, const escaped_ids *names, int64_t index, char after) {
    at = format_id(at, names, index);
    *at++ = after;
    return at;
}

/* The last row whose pairs begin at or before `pair`. */
static int64_t row_of(const graph_matches *matches, int64_t pair) {
    int64_t low = 0;
    for (int64_t high = graph_records_count(matches->a); high - low > 1;) {
        int64_t middle = low + (high - low) / 2;
        *(matches->offsets[middle] <= pair ? &low : &high) = middle;
    }
    return low;
}

static char *format_pairs(const void *state, int64_t first, int64_t last, char *at) {
    const match_output *output = state;
    const graph_matches *matches = output->matches;
    graph_array similarities = graph_matches_similarities(matches);
    char separator = output->separator;
    for (int64_t pair = first, row = row_of(matches, first); pair < last; pair++) {
        while (matches->offsets[row + 1] <= pair) {
            row++;
        }
        at = put_name(at, &output->a.ids, row, separator);
        at = put_name(at, &output->b.ids, matches->indices[pair], separator);
        at = format_element(at, &similarities, pair, true);
        *at++ = separator;
        at = put_name(at, &output->a.texts, row, separator);
        at = put_name(at, &output->b.texts, matches->indices[pair], '\n');
    }
    return at;
}

/* Gives the set of a record that is counted over both, and makes `*record` its row there. */
static const escaped_set *set_of(const match_output *output, int64_t *record) {
    int64_t rows = graph_records_count(output->matches->a);
    bool in_a = *record < rows;
    *record -= in_a ? 0 : rows;
    return in_a ? &output->a : &output->b;
}

static char *put_id(char *at, const match_output *output, int64_t record) {
    const escaped_set *set = set_of(output, &record);
    if (output->matches->b) {
        *at++ = set->letter;
        *at++ = output->separator;
    }
    return put_name(at, &set->ids, record, output->separator);
}

static char *put_text(char *at, const match_output *output, int64_t record, char after) {
    const escaped_set *set = set_of(output, &record);
    return put_name(at, &set->texts, record, after);
}

static char *format_groups(const void *state, int64_t first, int64_t last, char *at) {
    const match_output *output = state;
    const graph_matches *matches = output->matches;
    for (int64_t record = first; record < last; record++) {
        int32_t group = matches->groups[record];
        at = format_integer(put_id(at, output, record), group);
        *at++ = output->separator;
        at = format_integer(at, matches->sizes[group]);
        *at++ = output->separator;
        at = put_id(at, output, matches->representatives[group]);
        at = put_text(at, output, record, output->separator);
        at = put_text(at, output, matches->representatives[group], '\n');
    }
    return at;
}

static graph_status write_rows(byte_sink *sink, const match_output *output, bool of_groups) {
    const graph_matches *matches = output->matches;
    span header = span_of((of_groups ? GROUP_HEADERS : PAIR_HEADERS)[matches->b != NULL]);
    while (header.at < header.end) {
        span name = span_next_word(&header);
        char after = (char)(header.at < header.end ? output->separator : '\n');
        TRY(field_write(sink, name, output->separator, after));
    }
    /* A row has two records. Each brings an id and a text, and at most a number, a letter and four
     * separators. */
    int64_t record_bytes = max64(output->a.ids.longest, output->b.ids.longest) +
                           max64(output->a.texts.longest, output->b.texts.longest) + NUMBER_BYTES +
                           5;
    return text_emit(sink, of_groups ? matches->records : matches->pairs, 2 * record_bytes,
                     of_groups ? format_groups : format_pairs, output);
}

static graph_status write_table(scope *scratch, const char *path, const graph_matches *matches,
                                bool of_groups) {
    REQUIRE(scratch->context, matches);
    match_output output = {.matches = matches, .a.letter = 'A', .b.letter = 'B'};
    TRY(row_output_choose_separator(scratch->context, path, CONTENTS, &output.separator));
    TRY(escape_set(scratch, matches->a, output.separator, &output.a));
    if (matches->b) {
        TRY(escape_set(scratch, matches->b, output.separator, &output.b));
    } else {
        output.b = output.a;
    }
    byte_sink sink;
    graph_status status = sink_open(scratch->context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? write_rows(&sink, &output, of_groups) : status);
}

graph_status graph_matches_write(graph_context *context, const char *path,
                                 const graph_matches *matches) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_table(&frame.scratch, path, matches, false));
}

graph_status graph_matches_write_groups(graph_context *context, const char *path,
                                        const graph_matches *matches) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_table(&frame.scratch, path, matches, true));
}

graph_status graph_matches_check_path(graph_context *context, const char *path) {
    return row_output_check_text_path(context, path, CONTENTS);
}
