/* The tokens of scikit-learn's analysers `word` and `char_wb`, in linear time. A token is kept as
 * the bytes of its code points, and is numbered when it first occurs. */
#include "graph/matches/tokens.h"

#include "graph/matches/lower_case.h"
#include "io/table/table_state.h"

#include <utf8proc.h>

enum {
    LONGEST_NGRAM = 64,
    SHORTEST_WORD = 2,
    TEXTS_PER_REPORT = 4096
};

graph_status tokens_parse(graph_context *context, const char *tokens, int64_t *length) {
    static const char prefix[] = "char:";
    REQUIRE(context, tokens);
    *length = WORD_TOKENS;
    bool is_ngram = strncmp(tokens, prefix, strlen(prefix)) == 0 &&
                    span_to_count(span_of(tokens + strlen(prefix)), length) && *length >= 1 &&
                    *length <= LONGEST_NGRAM;
    if (!is_ngram && strcmp(tokens, "word") != 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there are no tokens '%s'; give word, or char:N with an N of 1 to %d",
                    span_excerpt(span_of(tokens)).text, LONGEST_NGRAM);
    }
    return GRAPH_OK;
}

/* Python's \w: the letters, the numbers and the underscore, but no combining mark. */
static bool is_word_character(int32_t point) {
    if (point >= 'a' && point <= 'z') {
        return true;
    }
    utf8proc_category_t category = utf8proc_category(point);
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
           (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) || point == '_';
}

/* What Python's str.split splits at. */
static bool is_white_space(int32_t point) {
    const utf8proc_property_t *property = utf8proc_get_property(point);
    return property->category == UTF8PROC_CATEGORY_ZS ||
           property->bidi_class == UTF8PROC_BIDI_CLASS_WS ||
           property->bidi_class == UTF8PROC_BIDI_CLASS_B ||
           property->bidi_class == UTF8PROC_BIDI_CLASS_S;
}

static graph_status count_token(token_counts *matrix, const int32_t *points, int64_t length) {
    scope *memory = matrix->vocabulary.memory;
    int64_t known = matrix->vocabulary.count;
    int64_t token = 0;
    TRY(dictionary_add(&matrix->vocabulary,
                       (span){(const char *)points, (const char *)(points + length)}, &token));
    if (token == known) {
        TRY(grow_to_hold(memory, &matrix->last_entries, known, known + 1, sizeof(int64_t)));
    } else if (matrix->last_entries[token] >= matrix->offsets[matrix->rows]) {
        matrix->counts[matrix->last_entries[token]]++;
        return GRAPH_OK;
    }
    int64_t entry = matrix->entries++;
    TRY(grow_to_hold(memory, &matrix->indices, entry, entry + 1, sizeof *matrix->indices));
    TRY(grow_to_hold(memory, &matrix->counts, entry, entry + 1, sizeof *matrix->counts));
    matrix->indices[entry] = (int32_t)token;
    matrix->counts[entry] = 1;
    matrix->last_entries[token] = entry;
    return GRAPH_OK;
}

/* Puts a space on each side of the word, in place. A word too short for an n-gram is one token. */
static graph_status count_ngrams(token_counts *matrix, int32_t *word, int64_t length) {
    word[-1] = word[length] = ' ';
    int64_t taken = min64(matrix->length, length + 2);
    for (int64_t start = -1; start + taken <= length + 1; start++) {
        TRY(count_token(matrix, word + start, taken));
    }
    return GRAPH_OK;
}

/* `points` has a spare element on each side. */
static graph_status count_text(token_counts *matrix, int32_t *points, int64_t count) {
    bool takes_words = matrix->length == WORD_TOKENS;
    for (int64_t start = 0, end = 0; start < count; start = ++end) {
        while (end < count &&
               (takes_words ? is_word_character(points[end]) : !is_white_space(points[end]))) {
            end++;
        }
        if (takes_words && end - start >= SHORTEST_WORD) {
            TRY(count_token(matrix, points + start, end - start));
        } else if (!takes_words && end > start) {
            TRY(count_ngrams(matrix, points + start, end - start));
        }
    }
    return GRAPH_OK;
}

graph_status tokens_count(token_counts *matrix, const id_list *texts) {
    scope *memory = matrix->vocabulary.memory;
    int64_t longest = 0;
    for (int64_t row = 0; row < texts->count; row++) {
        longest = max64(longest, span_length(id_text(texts, row, NULL)));
    }
    int32_t *points = NULL;
    TRY(NEW_HOST(memory, &points, longest + 2));
    TRY(RESIZE_HOST(memory, &matrix->offsets, matrix->rows + texts->count + 1));
    matrix->offsets[matrix->rows] = matrix->entries;
    for (int64_t row = 0; row < texts->count; row++) {
        TRY(row % TEXTS_PER_REPORT == 0
                ? context_progress(memory->context, "tokens", (double)row / (double)texts->count)
                : context_poll(memory->context));
        int64_t count = decode_in_lower_case(id_text(texts, row, NULL), points + 1);
        TRY(count_text(matrix, points + 1, count));
        matrix->empty_rows += matrix->entries == matrix->offsets[matrix->rows];
        matrix->offsets[++matrix->rows] = matrix->entries;
    }
    scope_free(memory, points);
    return GRAPH_OK;
}
