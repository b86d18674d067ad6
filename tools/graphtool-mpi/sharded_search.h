/* A search across ranks. Each rank keeps a shard of the queries, and the shards of the rows pass
 * round a ring. A rank ends with the lists of its own queries, and rank 0 writes them all. */
#pragma once

#include "cli/search/search_input.h"
#include "cli/search/search_output.h"
#include "graphtool-mpi/team.h"

typedef struct sharded_search {
    search_input *input;
    matrix_input *rows;    /* one side of `input` */
    matrix_input *queries; /* the other side, or `rows` again in a self-join */
    bool skips_earlier;    /* whether to skip the rows before this rank's own */
    /* Searches one block of rows. `rows` is NULL for the rank's own block in a self-join. */
    graph_status (*search)(job *run, void *state, const graph_matrix *rows,
                           const graph_share *shard, graph_lists **lists);
    void *state;
} sharded_search;

/* A usage error for what needs all rows or all lists in one place, or reads standard input. */
void sharded_search_check_usage(const char *command, const search_options *options,
                                const search_output *output, const input_list *inputs);

enum {
    OWN_OPTIONS_BYTES = 160
};

/* Fails unless all ranks were asked for the same search. `own` is the command's own options as
 * text. Then checks the output on rank 0, refusing a format that needs the whole result in memory,
 * and sets the options to read only this rank's shard of each file. */
graph_status sharded_search_begin(team *ranks, search_options *options, const search_output *output,
                                  const input_list *inputs, const char *own);

/* Stores and prepares an input that has been read. */
graph_status sharded_search_load(team *ranks, const sharded_search *search);

/* Finds the lists of this rank's queries among all rows. The caller destroys `lists`, even after a
 * failure. */
graph_status sharded_search_run(team *ranks, const sharded_search *search, graph_lists **lists);

/* Turns the lists, which start at `first_row`, into the graph of --graph if that was given. Then
 * summarizes the results of all ranks, and writes them as one file. */
graph_status sharded_output_write(team *ranks, search_result *result, int64_t first_row,
                                  const graph_table *rows, const graph_table *cols,
                                  search_output *output);

/* The commands, which are as in graphtool. */
int sharded_knn_main(int argc, char **argv);
int sharded_similarity_main(int argc, char **argv);
