#include "graphtool/communities_file.h"

#include <stdlib.h>

/* The rows that have no label have -1, or are in the class whose name is empty. */
static graph_status mark_unlabelled(job *run, communities_file *file) {
    graph_array classes = graph_table_labels(file->classes);
    int32_t *labels = NULL;
    TRY(JOB_NEW(run, &labels, classes.rows));
    file->labels = graph_array_vector(labels, classes.rows, GRAPH_INT32, GRAPH_HOST);
    int64_t unlabelled = 0;
    bool has_empty_class = false;
    for (int64_t row = 0; row < classes.rows; row++) {
        int32_t label = ((const int32_t *)classes.data)[row];
        bool is_empty = label >= 0 && graph_table_class_name(file->classes, label, NULL, 0) == 0;
        labels[row] = is_empty ? -1 : label;
        unlabelled += labels[row] < 0;
        has_empty_class |= is_empty;
    }
    summary_count(run->summary, "communities",
                  graph_table_class_count(file->classes) - has_empty_class);
    summary_count(run->summary, "unlabelled", unlabelled);
    return GRAPH_OK;
}

graph_status communities_file_read(job *run, const char *path, const graph_table *table,
                                   communities_file *file) {
    file->options.size = sizeof file->options;
    file->options.strict = 1;
    TRY(path ? graph_labels_read_with(run->context, path, table, &file->options, &file->classes)
             : graph_attributes_labels(run->context, table, file->options.label_column, "",
                                       &file->classes));
    job_warn_of_table(run, file->classes);
    TRY(graph_names_select(run->context, file->classes, GRAPH_AXIS_CLASSES, 0,
                           graph_table_class_count(file->classes), &file->names));
    return mark_unlabelled(run, file);
}

void communities_file_free(communities_file *file) {
    free(file->labels.data);
    graph_table_destroy(file->names);
    graph_table_destroy(file->classes);
}
