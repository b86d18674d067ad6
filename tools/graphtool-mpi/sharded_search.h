/* A search in which each rank keeps a share of the queries, and the rows go round. */
#ifndef GRAPHTOOL_MPI_SHARED_SEARCH_H
#define GRAPHTOOL_MPI_SHARED_SEARCH_H

#include "cli/search/search_input.h"
#include "cli/search/search_output.h"
#include "graphtool-mpi/team.h"

typedef struct shared_search {
    search_input *input;
    matrix_input *rows;    /* of `input` */
    matrix_input *queries; /* likewise, and `rows` again in a self-join */
    bool skips_earlier;    /* the rows before this rank's own */
    /* Searches one share. `rows` is NULL in a self-join. */
    graph_status (*search)(job *run, void *state, const graph_matrix *rows,
                           const graph_share *share, graph_lists **lists);
    void *state;
} shared_search;

/* A usage error for what needs all rows or all lists in one place, or reads standard input. */
void shared_search_check_usage(const char *command, const search_options *options,
                               const search_output *output, const input_list *inputs);

enum {
    OWN_OPTIONS_BYTES = 160
};

/* A launcher can give each rank its own arguments. Fails unless all ask for one search, since they
 * would else wait for each other for ever, or mix results. `own` spells the command's options. */
graph_status shared_search_check_alike(team *ranks, const search_options *options,
                                       const search_output *output, const char *own);

/* Has the options read this rank's share. */
void shared_search_choose(const team *ranks, search_options *options);

/* Loads an input that has been read, and finds the lists of this rank's queries among all rows. The
 * caller destroys `lists`, even after a failure. */
graph_status shared_search_run(team *ranks, const shared_search *search, graph_lists **lists);

/* A usage error for an option that graphtool alone has. */
_Noreturn void refuse_option(const char *command, const char *option, const char *remedy);

#endif
