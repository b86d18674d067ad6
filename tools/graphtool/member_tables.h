/* The tables of members and of bridges, which `members`, `louvain` and `leiden` write. */
#pragma once

#include "cli/input/input_list.h"
#include "cli/result_options.h"

/* It starts zeroed. A table is made only if it has a path. */
typedef struct member_tables {
    const char *members_path;
    const char *bridges_path;
    int64_t top_members;
    graph_bridges_options bridging;

    graph_members *members;
    graph_bridges *bridges;
} member_tables;

/* A child parser, whose input is a member_tables: --bridges, and the limits of both tables. */
extern const struct argp MEMBER_TABLE_OPTIONS;

/* Exits with a usage error if a limit has no table, or if a table goes to the same file as the
 * other or as one of `others`. */
void member_tables_settle(const struct argp_state *state, const member_tables *tables,
                          const common_options *common, input_list others);

/* Fails now if a table cannot be written, or would replace an input. */
graph_status member_tables_check(job *run, const member_tables *tables, const input_list *inputs);

graph_status member_tables_find(job *run, member_tables *tables, const graph_csr *graph,
                                graph_array labels, int64_t communities);

/* `table` names the vertices, and the rows of `communities`, which may be NULL, name those. */
graph_status member_tables_write(job *run, const member_tables *tables, const graph_table *table,
                                 const graph_table *communities);

/* Frees what member_tables_find made. */
void member_tables_discard(member_tables *tables);
