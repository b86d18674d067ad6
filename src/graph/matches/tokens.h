/* Counts the tokens of texts, as a sparse matrix on the host with a row for each text. */
#pragma once

#include "io/table/ids.h"

enum {
    WORD_TOKENS = 0 /* in place of a length of n-grams */
};

/* Starts as {.vocabulary.memory = ..., .length = ...}, and must not be moved. */
typedef struct token_counts {
    dictionary vocabulary; /* a token's number is its column */
    int64_t length;        /* of the character n-grams, or WORD_TOKENS */
    int64_t rows;
    int64_t entries;
    int64_t empty_rows;
    int64_t *offsets;
    int32_t *indices; /* distinct within a row, but not sorted */
    int32_t *counts;
    int64_t *last_entries; /* for each token, its latest entry */
} token_counts;

/* Reads "word" or "char:N" as a length. */
MUST_USE graph_status tokens_parse(graph_context *context, const char *tokens, int64_t *length);

/* Appends a row for each text, which must be valid UTF-8. */
MUST_USE graph_status tokens_count(token_counts *matrix, const id_list *texts);
