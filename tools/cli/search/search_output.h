/* The pairs that a search gives: where they go, their summary, and their writing. */
#pragma once

#include "cli/output.h"
#include "cli/search/search_options.h"

typedef struct search_output {
    matrix_output file;
    bool makes_graph;
    graph_kind kind;
} search_output;

/* A child parser, whose input is a search_output: --to and --graph. */
extern const struct argp SEARCH_OUTPUT_OPTIONS;

/* Whether a graph of that kind needs the lists of all rows. */
bool search_kind_is_undirected(graph_kind kind);

/* Call this after parsing. It takes the path of -o, and refuses a --graph that the search cannot
 * give. `partial` names the option that prevents a whole self-join, or is NULL. */
void search_output_settle(const struct argp_state *state, const search_options *options,
                          const char *partial, search_output *output);

/* Zero this before use. The result is the store if there is one, and else the lists. */
typedef struct search_result {
    graph_lists *lists;
    graph_csr *store;
    const char *value_name; /* of the store */
    const graph_team *team; /* not NULL if other ranks have the lists of the other rows */
} search_result;

/* Turns the lists into the graph of --graph, if that was given. `among_rows` says that the rows and
 * the columns are the same vertices, and the summary then gets the counts of a graph. */
graph_status search_result_finish_lists(job *run, const search_output *output, bool among_rows,
                                        search_result *result);

/* Views of the result's arrays, which may be on a GPU. */
graph_piece search_result_arrays(const search_result *result);

/* Puts the result's `rows`, `cols`, `entries` and `sum` in the summary. */
graph_status search_result_summarize(job *run, const search_result *result);

/* The options for writing the result. The two tables' row ids name its rows and its columns. */
graph_write_options search_result_options(const search_result *result, const graph_table *rows,
                                          const graph_table *cols, const search_output *output);

/* Writes the result, unless there is no path or --validate has failed. */
graph_status search_result_write(job *run, const search_result *result, const graph_table *rows,
                                 const graph_table *cols, search_output *output);

void search_result_free(search_result *result);

/* Puts those four keys in the summary, for a result that is not a search_result. */
void summarize_matrix(job *run, int64_t rows, int64_t cols, int64_t entries, double sum);
