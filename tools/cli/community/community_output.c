/* Summarises, validates and writes the communities that a command has found. */
#include "cli/community/community.h"

#include <stdlib.h>

static void summarize_one(json_t *summary, const method_options *options,
                          const graph_partition *communities) {
    summary_count(summary, "communities", graph_partition_count(communities));
    summary_real(summary, "modularity", graph_partition_modularity(communities));
    if (optimizes_cpm(options)) {
        summary_real(summary, "cpm", graph_partition_quality(communities));
    }
    if (options->library.keep_levels) {
        summary_count(summary, "levels", graph_partition_level_count(communities));
    }
}

void communities_summarize(job *run, const method_options *options,
                           const graph_partition *communities) {
    summarize_one(run->summary, options, communities);
    if (options->resolutions.count == 1) {
        if (optimizes_cpm(options)) {
            summary_real(run->summary, "resolution", graph_partition_resolution(communities));
        }
        return;
    }
    json_t *rows = json_array();
    for (int index = 0; index < options->resolutions.count; index++) {
        json_t *row = json_object();
        summary_real(row, "resolution", options->resolutions.values[index]);
        summarize_one(row, options, graph_partition_at_resolution(communities, index));
        json_array_append_new(rows, row);
    }
    json_object_set_new(run->summary, "resolutions", rows);
}

/* Under CPM, two lone vertices join if their edge weighs more than the resolution. If all stay
 * alone, the resolution is therefore too high. A graph of only loops gets no warning, since no
 * resolution would help. */
void communities_warn_if_all_alone(job *run, const method_options *options,
                                   const graph_partition *communities) {
    const resolution_list *resolutions = &options->resolutions;
    if (!optimizes_cpm(options) ||
        summary_get_count(run->summary, "edges") == summary_get_count(run->summary, "self_loops")) {
        return;
    }
    for (int index = 0; index < resolutions->count; index++) {
        const graph_partition *one = graph_partition_at_resolution(communities, index);
        if (graph_partition_count(one) == graph_partition_labels(one).rows) {
            char density[32];
            snprintf(density, sizeof density, "%g", graph_partition_resolution(one));
            bool typed = resolutions->values[index] != GRAPH_RESOLUTION_DEFAULT;
            char warning[256];
            snprintf(warning, sizeof warning,
                     "CPM leaves every vertex alone at resolution %.32s, since no edge weighs more "
                     "than that; give a --resolution well below the weights, such as 0.05 where "
                     "they are 1",
                     typed ? resolutions->spellings[index] : density);
            job_warn(run, warning);
        }
    }
}

static graph_status validate_resolution(job *run, const method_options *options,
                                        const graph_csr *graph, const graph_partition *communities,
                                        int index) {
    const graph_partition *one = graph_partition_at_resolution(communities, index);
    graph_array labels = graph_partition_labels(one);
    int64_t count = graph_partition_count(one);
    double resolution = options->resolutions.values[index];
    double modularity = graph_partition_modularity(one);
    if (!optimizes_cpm(options)) {
        return job_validated(run,
                             graph_validate_communities(run->context, graph, &labels, count,
                                                        resolution, modularity, &run->validation));
    }
    TRY(job_validated(run, graph_validate_cpm_communities(run->context, graph, &labels, count,
                                                          resolution, graph_partition_quality(one),
                                                          &run->validation)));
    return job_validated(run, graph_validate_modularity(run->context, graph, &labels, 1, modularity,
                                                        &run->validation));
}

graph_status communities_validate(job *run, const method_options *options, const graph_csr *graph,
                                  const graph_partition *communities) {
    TRY(graph_input_validate(run, graph));
    for (int index = 0; index < options->resolutions.count; index++) {
        TRY(validate_resolution(run, options, graph, communities, index));
    }
    return GRAPH_OK;
}

typedef struct column_list {
    int32_t count;
    graph_array *labels;
    char **names;
} column_list;

/* With several resolutions, a column's name ends with its resolution. */
static graph_status add_column(job *run, column_list *columns, graph_array labels, const char *stem,
                               const resolution_list *resolutions, int index) {
    bool listed = resolutions->count > 1;
    char *name = NULL;
    if (asprintf(&name, "%s%s%s", stem, listed ? "_" : "",
                 listed ? resolutions->spellings[index] : "") < 0) {
        return job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some");
    }
    columns->labels[columns->count] = labels;
    columns->names[columns->count++] = name;
    return GRAPH_OK;
}

static int32_t levels_to_write(const method_options *options, const graph_partition *one) {
    return options->library.keep_levels ? graph_partition_level_count(one) : 0;
}

static graph_status list_columns(job *run, const method_options *options,
                                 const graph_partition *communities, column_list *columns) {
    const resolution_list *resolutions = &options->resolutions;
    int64_t count = resolutions->count;
    for (int index = 0; index < resolutions->count; index++) {
        count += levels_to_write(options, graph_partition_at_resolution(communities, index));
    }
    TRY(JOB_NEW(run, &columns->labels, count));
    TRY(JOB_NEW(run, &columns->names, count));
    for (int index = 0; index < resolutions->count; index++) {
        const graph_partition *one = graph_partition_at_resolution(communities, index);
        TRY(add_column(run, columns, graph_partition_labels(one), "community", resolutions, index));
    }
    for (int index = 0; index < resolutions->count; index++) {
        const graph_partition *one = graph_partition_at_resolution(communities, index);
        for (int32_t level = 0; level < levels_to_write(options, one); level++) {
            char stem[24];
            snprintf(stem, sizeof stem, "level_%d", level);
            TRY(add_column(run, columns, graph_partition_labels_at_level(one, level), stem,
                           resolutions, index));
        }
    }
    return GRAPH_OK;
}

static void free_columns(column_list *columns) {
    for (int32_t index = 0; index < columns->count; index++) {
        free(columns->names[index]);
    }
    free((void *)columns->names);
    free(columns->labels);
}

graph_status communities_write(job *run, const method_options *options,
                               const graph_partition *communities, const graph_table *table,
                               const char *path) {
    column_list columns = {0};
    graph_status status = list_columns(run, options, communities, &columns);
    if (status == GRAPH_OK) {
        graph_labels_options writing = {.size = sizeof writing,
                                        .names = (const char *const *)columns.names};
        progress_erase(&run->bar);
        status =
            graph_labels_write(run->context, path, table, columns.labels, columns.count, &writing);
    }
    free_columns(&columns);
    return status;
}

static graph_status write_graphml(job *run, const graph_table *table, const column_list *columns,
                                  graph_direction direction, const graph_array *positions,
                                  const char *path) {
    graph_write_report report = {.size = sizeof report};
    int64_t is_directed = 0;
    graph_graphml_options writing = {.size = sizeof writing,
                                     .direction = direction,
                                     .columns = columns->labels,
                                     .names = (const char *const *)columns->names,
                                     .count = columns->count,
                                     .positions = positions,
                                     .report = &report,
                                     .is_directed = &is_directed};
    progress_erase(&run->bar);
    TRY(graph_graphml_write(run->context, path, table, &writing));
    if (report.warning[0]) {
        job_warn(run, report.warning);
    }
    summary_text(run->summary, "direction", is_directed ? "directed" : "undirected");
    return GRAPH_OK;
}

/* A user who gives --merge has asked for the undirected graph by that rule. */
graph_status communities_write_graphml(job *run, const method_options *options,
                                       const graph_partition *communities, const graph_input *input,
                                       graph_direction direction, const graph_array *positions,
                                       const char *path) {
    column_list columns = {0};
    graph_table *merged = NULL;
    graph_status status = list_columns(run, options, communities, &columns);
    if (status == GRAPH_OK && input->has_merge && direction != GRAPH_DIRECTED) {
        graph_clean_options cleaning = {
            .size = sizeof cleaning, .symmetrize = 1, .merge = input->merge};
        status = graph_table_clean(run->context, input->file.table, &cleaning, &merged);
    }
    if (status == GRAPH_OK) {
        status = write_graphml(run, merged ? merged : input->file.table, &columns, direction,
                               positions, path);
    }
    graph_table_destroy(merged);
    free_columns(&columns);
    return status;
}

graph_status communities_compare(job *run, graph_array labels, const graph_table *truth) {
    graph_array classes = graph_table_labels(truth);
    graph_agreement agreement = {.size = sizeof agreement};
    TRY(graph_labels_compare(run->context, &labels, &classes, &agreement));
    summary_count(run->summary, "truth_communities", graph_table_class_count(truth));
    summary_real(run->summary, "ari", agreement.ari);
    summary_real(run->summary, "nmi", agreement.nmi);
    return GRAPH_OK;
}
