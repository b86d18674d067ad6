/* Matches records by their texts. It counts the tokens on the host, and then chains the public
 * calls for TF-IDF and for the sparse search. Its own call stays on the host, because calls on a
 * device do not nest. */
#include "graph/matches/matches_state.h"
#include "graph/matches/tokens.h"
#include "graph/runtime/array_transfer.h"

#include <graph/similarity.h>

#include <math.h>

enum {
    VALIDATED_RECORDS = 64
};

static const graph_matches_options DEFAULTS = {
    .size = sizeof DEFAULTS, .threshold = NAN, .initialized = 1};

/* Counts of tokens on the device. */
typedef struct stored_counts {
    graph_csr *csr;
    graph_matrix *matrix;
} stored_counts;

/* What the chained calls make, which graph_matches_find destroys. */
typedef struct chain {
    stored_counts corpus; /* of both sets */
    graph_matrix *a;
    graph_matrix *b;
    graph_lists *lists;
} chain;

void graph_matches_options_init(graph_matches_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

graph_status graph_matches_check_tokens(graph_context *context, const char *tokens) {
    call frame;
    int64_t length = 0;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, tokens_parse(context, tokens, &length));
}

static graph_status count_set(token_counts *counts, const graph_records *records) {
    int64_t entries = counts->entries;
    TRY(tokens_count(counts, &records->texts));
    if (counts->entries == entries) {
        return FAIL(counts->vocabulary.memory->context, GRAPH_ERROR_DATA,
                    "%s: no text has a token; give texts that are not empty%s", records->name,
                    counts->length == WORD_TOKENS ? ", with words of two or more characters" : "");
    }
    return GRAPH_OK;
}

static graph_status store_rows(const token_counts *counts, row_range rows, stored_counts *out) {
    scope *scratch = counts->vocabulary.memory;
    int64_t start = counts->offsets[rows.first];
    int64_t *shifted = NULL;
    TRY(NEW_HOST(scratch, &shifted, rows.count + 1));
    for (int64_t row = 0; row <= rows.count; row++) {
        shifted[row] = counts->offsets[rows.first + row] - start;
    }
    int64_t entries = shifted[rows.count];
    graph_array offsets = array_view(shifted, rows.count + 1, GRAPH_INT64, GRAPH_HOST);
    graph_array indices = array_view(counts->indices + start, entries, GRAPH_INT32, GRAPH_HOST);
    graph_array values = array_view(counts->counts + start, entries, GRAPH_INT32, GRAPH_HOST);
    TRY(graph_csr_create(scratch->context, rows.count, counts->vocabulary.count, &offsets, &indices,
                         &values, &out->csr));
    return graph_matrix_wrap_csr(scratch->context, out->csr, &out->matrix);
}

static void free_counts(stored_counts *stored) {
    graph_matrix_destroy(stored->matrix);
    graph_csr_destroy(stored->csr);
}

static graph_status weigh_rows(const token_counts *counts, row_range rows,
                               const graph_matrix *corpus, graph_matrix **out) {
    stored_counts part = {0};
    bool is_whole = rows.count == counts->rows;
    graph_status status = is_whole ? GRAPH_OK : store_rows(counts, rows, &part);
    if (status == GRAPH_OK) {
        status =
            graph_matrix_prepare(counts->vocabulary.memory->context,
                                 is_whole ? corpus : part.matrix, GRAPH_PREPARE_TFIDF, corpus, out);
    }
    free_counts(&part);
    return status;
}

/* Makes the TF-IDF vectors of both sets. */
static graph_status vectorize(scope *scratch, const char *tokens, graph_matches *matches,
                              chain *made) {
    token_counts counts = {.vocabulary.memory = scratch};
    TRY(tokens_parse(scratch->context, tokens ? tokens : "char:3", &counts.length));
    TRY(count_set(&counts, matches->a));
    row_range a = {0, counts.rows};
    TRY(matches->b ? count_set(&counts, matches->b) : GRAPH_OK);
    row_range b = {a.count, counts.rows - a.count};
    matches->records = counts.rows;
    matches->token_count = counts.vocabulary.count;
    matches->without_tokens = counts.empty_rows;
    TRY(store_rows(&counts, (row_range){0, counts.rows}, &made->corpus));
    TRY(weigh_rows(&counts, a, made->corpus.matrix, &made->a));
    return matches->b ? weigh_rows(&counts, b, made->corpus.matrix, &made->b) : GRAPH_OK;
}

static graph_status copy_to_host(call *frame, graph_array from, void *pointer) {
    TRY(scope_new_host(&frame->result, pointer, from.rows, graph_type_size(from.type)));
    graph_array to = graph_array_vector(NULL, from.rows, from.type, GRAPH_HOST);
    memcpy((void *)&to.data, pointer, sizeof to.data);
    return graph_array_copy(frame->context, &from, &to);
}

static graph_status search(call *frame, const graph_matches_options *options,
                           graph_matches *matches, chain *made) {
    graph_similarity_options limits;
    graph_similarity_options_init(&limits, sizeof limits);
    limits.top = options->top;
    limits.threshold = options->threshold;
    limits.upper = options->upper;
    TRY(graph_similarity_lists(frame->context, made->a, made->b, &limits, &made->lists));
    graph_array offsets = graph_lists_offsets(made->lists);
    graph_array indices = graph_lists_indices(made->lists);
    graph_array values = graph_lists_values(made->lists);
    if (options->validation) {
        TRY(graph_validate_similarity_lists(frame->context, made->a, made->b, &limits, &offsets,
                                            &indices, &values, VALIDATED_RECORDS, 0,
                                            options->validation));
    }
    matches->pairs = graph_lists_entries(made->lists);
    TRY(copy_to_host(frame, offsets, &matches->offsets));
    TRY(copy_to_host(frame, indices, &matches->indices));
    return copy_to_host(frame, values, &matches->similarities);
}

static graph_status find(call *frame, const graph_records *a, const graph_records *b,
                         const graph_matches_options *theirs, chain *made) {
    REQUIRE(frame->context, a);
    graph_matches_options options = DEFAULTS;
    options.initialized = 0;
    TRY(sized_struct_read(frame->context, theirs, &options, sizeof options));
    REQUIRE_CHOSEN(frame->context, options, threshold, graph_matches_options_init);
    graph_matches *matches = NULL;
    TRY(NEW_RESULT(frame, &matches));
    matches->a = a;
    matches->b = b;
    scope tokens = scope_open(frame->context);
    TRY(scope_finish(&tokens, vectorize(&tokens, options.tokens, matches, made)));
    TRY(search(frame, &options, matches, made));
    return matches_find_groups(frame, matches);
}

graph_status graph_matches_find(graph_context *context, const graph_records *a,
                                const graph_records *b, const graph_matches_options *options,
                                graph_matches **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    chain made = {0};
    graph_status status = find(&frame, a, b, options, &made);
    graph_lists_destroy(made.lists);
    graph_matrix_destroy(made.a);
    graph_matrix_destroy(made.b);
    free_counts(&made.corpus);
    return call_end(&frame, status);
}

void graph_matches_destroy(graph_matches *matches) {
    if (matches) {
        scope_close(&matches->memory);
    }
}

#define VIEW(field, count, type)                                                                   \
    array_view(matches ? matches->field : NULL, matches ? (count) : 0, type, GRAPH_HOST)

graph_array graph_matches_offsets(const graph_matches *matches) {
    return VIEW(offsets, graph_records_count(matches->a) + 1, GRAPH_INT64);
}

graph_array graph_matches_indices(const graph_matches *matches) {
    return VIEW(indices, matches->pairs, GRAPH_INT32);
}

graph_array graph_matches_similarities(const graph_matches *matches) {
    return VIEW(similarities, matches->pairs, GRAPH_FLOAT32);
}

graph_array graph_matches_groups(const graph_matches *matches) {
    return VIEW(groups, matches->records, GRAPH_INT32);
}

graph_array graph_matches_sizes(const graph_matches *matches) {
    return VIEW(sizes, matches->group_count, GRAPH_INT32);
}

graph_array graph_matches_representatives(const graph_matches *matches) {
    return VIEW(representatives, matches->group_count, GRAPH_INT32);
}

int64_t graph_matches_token_count(const graph_matches *matches) {
    return matches ? matches->token_count : 0;
}

int64_t graph_matches_without_tokens(const graph_matches *matches) {
    return matches ? matches->without_tokens : 0;
}
