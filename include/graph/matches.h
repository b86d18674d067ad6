/* The pairs of records whose texts are alike, and the groups that those pairs join.
 *
 * Two texts' similarity is the cosine of their TF-IDF vectors, as scikit-learn's TfidfVectorizer
 * makes them. With two sets of records, one vocabulary and one set of document frequencies cover
 * both. A text that has no token has the similarity 0 with every other.
 *
 * Matches are immutable and lie on the host. Accessors accept NULL, and their views last as long as
 * the matches. */
#ifndef GRAPH_MATCHES_H
#define GRAPH_MATCHES_H

#include <graph/records.h>
#include <graph/validate.h>

typedef struct graph_matches graph_matches;

/* Tokens are taken in lower case. "word" takes each run of two or more letters, digits and
 * underscores. "char:N" puts a space on both sides of each run without white space, and takes every
 * N adjacent characters of it, for an N of 1 to 64. These are scikit-learn's analysers `word` and
 * `char_wb`. The next three options are as in graph_similarity_options, and `top` or `threshold`
 * must be set. */
typedef struct graph_matches_options {
    uint64_t size;                /* set by graph_matches_options_init */
    const char *tokens;           /* the default, NULL, is "char:3" */
    int64_t top;                  /* the most pairs for a record; the default, 0, is no limit */
    double threshold;             /* the least similarity to list; the default, NaN, is none */
    int64_t upper;                /* not 0: without `b`, list each pair once */
    graph_validation *validation; /* if not NULL, gets the reference's verdict on a sample */
    uint64_t initialized;         /* set by graph_matches_options_init */
} graph_matches_options;

/* Sets the defaults. Call it as graph_matches_options_init(&options, sizeof options). */
GRAPH_API void graph_matches_options_init(graph_matches_options *options, size_t size);

/* Fails with GRAPH_ERROR_ARGUMENT unless `tokens` suits the option of that name. */
GRAPH_CALL graph_status graph_matches_check_tokens(graph_context *context, const char *tokens);

/* Lists the best matches in `b` of each record of `a`, or if `b` is NULL, among the others of `a`.
 * It is GRAPH_ERROR_DATA if no text of a set has a token. The records must outlive `out`, which the
 * caller destroys. Tokenising takes linear time on the host, and the search is that of
 * graph_similarity_lists. */
GRAPH_CALL graph_status graph_matches_find(graph_context *context, const graph_records *a,
                                           const graph_records *b,
                                           const graph_matches_options *options,
                                           graph_matches **out);

/* Frees matches, or does nothing if they are NULL. */
GRAPH_API void graph_matches_destroy(graph_matches *matches);

/* The pairs in CSR layout, with a row for each record of `a`, best first and then by position:
 * int64 offsets, the int32 positions of the matched records, and float32 similarities. */
GRAPH_API graph_array graph_matches_offsets(const graph_matches *matches);
GRAPH_API graph_array graph_matches_indices(const graph_matches *matches);
GRAPH_API graph_array graph_matches_similarities(const graph_matches *matches);

/* The number of distinct tokens, and of the records that have none. */
GRAPH_API int64_t graph_matches_token_count(const graph_matches *matches);
GRAPH_API int64_t graph_matches_without_tokens(const graph_matches *matches);

/* The int32 group of each record, with those of `b` after those of `a`. The groups are the
 * connected components of the pairs, so a record in no pair is a group of its own. They are
 * numbered from 0, largest first, and then by their first record. */
GRAPH_API graph_array graph_matches_groups(const graph_matches *matches);

/* For each group, as int32, its number of records and the position of its representative among the
 * records of both sets. That is the record whose listed similarities have the largest sum, or the
 * first of several such. If the group has records of `b`, it is one of those. */
GRAPH_API graph_array graph_matches_sizes(const graph_matches *matches);
GRAPH_API graph_array graph_matches_representatives(const graph_matches *matches);

/* These write a row for each pair, or for each record with its group, with the ids and the texts.
 * The file is CSV if its name says so, and else TSV. It is written as by graph_text_write, and a
 * text that a spreadsheet would run as a formula gets an apostrophe before it. They open no device,
 * and take linear time. */
GRAPH_CALL graph_status graph_matches_write(graph_context *context, const char *path,
                                            const graph_matches *matches);
GRAPH_CALL graph_status graph_matches_write_groups(graph_context *context, const char *path,
                                                   const graph_matches *matches);

/* Checks in advance that either could be written to `path`. Creates nothing. */
GRAPH_CALL graph_status graph_matches_check_path(graph_context *context, const char *path);

#endif
