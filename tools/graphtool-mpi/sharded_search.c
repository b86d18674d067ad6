#include "graphtool-mpi/shared_search.h"

#include "graphtool-mpi/pieces.h"
#include "graphtool-mpi/ring.h"

#include <string.h>

void refuse_option(const char *command, const char *option, const char *remedy) {
    usage_error(&(struct argp_state){.name = (char *)command}, "%s is not shared among ranks; %s",
                option, remedy);
}

void shared_search_check_usage(const char *command, const search_options *options,
                               const search_output *output, const input_list *inputs) {
    if (inputs_count_standard(inputs) > 0) {
        refuse_option(command, "standard input", "name a file that all can read");
    }
    if (options->result.validate) {
        refuse_option(command, "--validate", "validate a part of the rows with graphtool");
    }
    if (output->makes_graph && search_kind_is_undirected(output->kind)) {
        refuse_option(command, "an undirected --graph",
                      "choose connectivity, similarity or distance, or use graphtool");
    }
}

graph_status shared_search_check_alike(team *ranks, const search_options *options,
                                       const search_output *output, const char *own) {
    char ours[2 * OWN_OPTIONS_BYTES] = "";
    snprintf(ours, sizeof ours, "%s %d %a %d %d %d %d %d", own, (int)options->metric, options->p,
             (int)options->preparation, options->second_path != NULL, output->file.path != NULL,
             output->makes_graph, (int)output->kind);
    char first[sizeof ours];
    memcpy(first, ours, sizeof first);
    TRY(team_broadcast(ranks, 0, first, sizeof first));
    if (strcmp(ours, first) != 0) {
        return job_fail(&ranks->run, GRAPH_ERROR_ARGUMENT,
                        "the options are not those of rank 0; let the ranks differ only in paths, "
                        "--device, --threads and --memory-limit");
    }
    return GRAPH_OK;
}

void shared_search_choose(const team *ranks, search_options *options) {
    options->first.file.options.share = ranks->rank;
    options->first.file.options.shares = ranks->size;
}

/* One path may name different files on different hosts, and a pipe gives each rank a part. */
static graph_status check_same_file(team *ranks, const matrix_input *side) {
    const graph_table *table = side->file.table;
    int64_t ours[] = {graph_table_rows(graph_table_whole(table)), graph_table_cols(table),
                      graph_table_is_dense(table)};
    int64_t first[] = {ours[0], ours[1], ours[2]};
    TRY(team_broadcast(ranks, 0, first, sizeof first));
    if (memcmp(ours, first, sizeof first) != 0) {
        return job_fail(&ranks->run, GRAPH_ERROR_IO,
                        "%s: is not the matrix that rank 0 read; give all ranks the same file",
                        side->file.path);
    }
    return GRAPH_OK;
}

static graph_status block_of_side(job *run, const matrix_input *side, block *out) {
    return block_of_matrix(run, side->matrix, graph_table_first_row(side->file.table), out);
}

static graph_status prepare_side(team *ranks, const shared_search *search, matrix_input *side) {
    job *run = &ranks->run;
    block corpus = {0};
    graph_matrix *prepared = NULL;
    graph_status status = block_of_side(run, search->rows, &corpus);
    if (status == GRAPH_OK) {
        status = pieces_prepare(ranks, &corpus, side->matrix, search->input->options->preparation,
                                &prepared);
    }
    block_free(&corpus);
    matrix_input_discard(side);
    side->matrix = prepared;
    /* A bad row of the corpus fails on rank 0 too, whose message is the one shown. */
    return status == GRAPH_ERROR_DATA && !run->error[0]
               ? job_fail(run, status, "%s", matrix_input_error(run, side).text)
               : status;
}

static graph_status load(team *ranks, const shared_search *search) {
    TRY(check_same_file(ranks, search->rows));
    TRY(check_same_file(ranks, search->queries));
    TRY(search_input_store(&ranks->run, search->input));
    if (search->input->options->preparation == GRAPH_PREPARE_NONE) {
        return GRAPH_OK;
    }
    TRY(search->queries != search->rows ? prepare_side(ranks, search, search->queries) : GRAPH_OK);
    return prepare_side(ranks, search, search->rows);
}

typedef struct progress {
    const shared_search *search;
    graph_lists *lists;
} progress;

static graph_status search_block(job *run, const block *rows, bool is_own, void *state) {
    progress *found = state;
    const shared_search *search = found->search;
    const graph_table *own = search->rows->file.table;
    graph_share share = {sizeof share, rows->shape.first_row,
                         graph_table_rows(graph_table_whole(own)), found->lists};
    if (is_own) {
        const graph_matrix *matrix = search->queries == search->rows ? NULL : search->rows->matrix;
        return search_input_explain(
            run, search->input, search->search(run, search->state, matrix, &share, &found->lists));
    }
    if (rows->shape.rows == 0 ||
        (search->skips_earlier && share.first_row < graph_table_first_row(own))) {
        return GRAPH_OK;
    }
    block_matrix visitor = {0};
    graph_lists *earlier = found->lists;
    found->lists = NULL;
    graph_status status = block_wrap(run, rows, &visitor);
    if (status == GRAPH_OK) {
        status = search->search(run, search->state, visitor.matrix, &share, &found->lists);
    }
    block_unwrap(&visitor);
    graph_lists_destroy(earlier);
    return status;
}

graph_status shared_search_run(team *ranks, const shared_search *search, graph_lists **lists) {
    TRY(load(ranks, search));
    block own = {0};
    progress found = {.search = search};
    graph_status status = block_of_side(&ranks->run, search->rows, &own);
    status = status == GRAPH_OK ? ring_pass(ranks, &own, search_block, &found) : status;
    block_free(&own);
    search_input_unload(search->input);
    *lists = found.lists;
    return status;
}
