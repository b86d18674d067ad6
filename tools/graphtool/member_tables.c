#include "graphtool/member_tables.h"

#include "cli/paths.h"

enum {
    KEY_TOP_MEMBERS = FIRST_LONG_KEY,
    KEY_TOP_BRIDGES,
    KEY_CARRIERS
};

static const struct argp_option OPTIONS[] = {
    {"top-members", KEY_TOP_MEMBERS, "N", 0,
     "List only the N leading members of each community, by community and rank", 0},
    {"bridges", STORED_IN(member_tables, bridges_path), "FILE", 0,
     "Also write the weight between each pair of communities, and the vertices that carry most of "
     "it, as .tsv or .csv",
     0},
    {"top-bridges", KEY_TOP_BRIDGES, "N", 0, "List only the N heaviest bridges", 0},
    {"carriers", KEY_CARRIERS, "N", 0,
     "List up to N vertices on each side of a bridge (default: 3)", 0},
    {0},
};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    member_tables *tables = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_bridges_options_init(&tables->bridging, sizeof tables->bridging);
        return 0;
    case KEY_TOP_MEMBERS:
        tables->top_members = parse_count(state, "--top-members", argument);
        return 0;
    case KEY_TOP_BRIDGES:
        tables->bridging.top = parse_count(state, "--top-bridges", argument);
        return 0;
    case KEY_CARRIERS:
        tables->bridging.carriers = parse_count(state, "--carriers", argument);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

const struct argp MEMBER_TABLE_OPTIONS = {.options = OPTIONS, .parser = parse_option};

static void settle_path(const struct argp_state *state, const common_options *common,
                        const char *option, const char *path, const input_list *others) {
    result_check_extra(state, &(result_options){.common = common}, option, path);
    for (int index = 0; index < MOST_INPUTS; index++) {
        if (is_same_output(path, others->paths[index])) {
            usage_error(state, "another result goes to '%s' too; give %s a file of its own", path,
                        option);
        }
    }
}

void member_tables_settle(const struct argp_state *state, const member_tables *tables,
                          const common_options *common, input_list others) {
    if (tables->top_members && !tables->members_path) {
        usage_error(state, "--top-members shortens the table of members; name a file for it");
    }
    if ((tables->bridging.top || tables->bridging.carriers) && !tables->bridges_path) {
        usage_error(state, "--top-bridges and --carriers are for --bridges; give that file too");
    }
    settle_path(state, common, "--members", tables->members_path, &others);
    settle_path(state, common, "--bridges", tables->bridges_path, &others);
    settle_path(state, common, "--bridges", tables->bridges_path,
                &(input_list){{tables->members_path}});
}

static graph_status check_path(job *run, const input_list *inputs, const char *path) {
    TRY(path ? graph_members_check_path(run->context, path) : GRAPH_OK);
    return path ? inputs_protect(run, inputs, path) : GRAPH_OK;
}

graph_status member_tables_check(job *run, const member_tables *tables, const input_list *inputs) {
    TRY(check_path(run, inputs, tables->members_path));
    return check_path(run, inputs, tables->bridges_path);
}

graph_status member_tables_find(job *run, member_tables *tables, const graph_csr *graph,
                                graph_array labels, int64_t communities) {
    if (tables->members_path) {
        TRY(graph_members_find(run->context, graph, &labels, communities, &tables->members));
    }
    if (tables->bridges_path) {
        TRY(graph_bridges_find(run->context, graph, &labels, communities, &tables->bridging,
                               &tables->bridges));
        summary_count(run->summary, "bridges", graph_bridges_count(tables->bridges));
    }
    return GRAPH_OK;
}

graph_status member_tables_write(job *run, const member_tables *tables, const graph_table *table,
                                 const graph_table *communities) {
    graph_members_write_options options = {.size = sizeof options,
                                           .table = table,
                                           .communities = communities,
                                           .top = tables->top_members};
    if (tables->members_path) {
        progress_erase(&run->bar);
        TRY(graph_members_write(run->context, tables->members_path, tables->members, &options));
    }
    if (tables->bridges_path) {
        progress_erase(&run->bar);
        TRY(graph_bridges_write(run->context, tables->bridges_path, tables->bridges, &options));
    }
    return GRAPH_OK;
}

void member_tables_discard(member_tables *tables) {
    graph_members_destroy(tables->members);
    graph_bridges_destroy(tables->bridges);
    tables->members = NULL;
    tables->bridges = NULL;
}
