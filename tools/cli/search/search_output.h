/* The pairs that a search gives: where they go, their summary, and their writing. */
#ifndef GRAPH_TOOLS_CLI_SEARCH_SEARCH_OUTPUT_H
#define GRAPH_TOOLS_CLI_SEARCH_SEARCH_OUTPUT_H

#include "cli/output.h"
#include "cli/search/running_sum.h"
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

/* Once all is parsed: takes the path, and refuses a graph that the search cannot give. `partial`
 * is the option that keeps the search from being a whole self-join, or NULL. */
void search_output_settle(const struct argp_state *state, const search_options *options,
                          const char *partial, search_output *output);

/* Fails now if the output cannot be written, or is one of the inputs. */
graph_status search_output_check(job *run, const search_output *output, const input_list *inputs);

/* It starts zeroed. The result is the store if there is one, and else the lists. */
typedef struct search_result {
    graph_lists *lists;
    graph_csr *store;
    const char *value_name; /* of the store */
} search_result;

/* Makes the graph that the lists are to become, if any. With `among_rows`, its columns are its
 * rows, and the summary gets a graph's counts. */
graph_status search_result_finish_lists(job *run, const search_output *output, bool among_rows,
                                        search_result *result);

/* Views of the result, wherever it lies. */
graph_piece search_result_arrays(const search_result *result);

/* Puts the result's `rows`, `cols`, `entries` and `sum` in the summary. */
graph_status search_result_summarize(job *run, const search_result *result);

/* For writing it. The ids of the two tables' rows name the result's rows and columns. */
graph_write_options search_result_options(const search_result *result, const graph_table *rows,
                                          const graph_table *cols, const search_output *output);

/* Writes nothing if there is no path, or --validate has failed. */
graph_status search_result_write(job *run, const search_result *result, const graph_table *rows,
                                 const graph_table *cols, search_output *output);

void search_result_free(search_result *result);

/* For a result of any form. */
void summarize_matrix(job *run, int64_t rows, int64_t cols, int64_t entries, double sum);

#endif
