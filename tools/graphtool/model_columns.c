#include "model_columns.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NAME_BYTES = 1024 /* that are compared */
};

static bool has_names(const graph_table *table) {
    for (int64_t col = 0; col < graph_table_cols(table); col++) {
        char name[NAME_BYTES];
        graph_table_col_id(table, col, name, sizeof name);
        if (name[strspn(name, "0123456789")]) {
            return true;
        }
    }
    return false;
}

static bool find_path(const char *model_path, char *path) {
    struct stat model;
    return strcmp(model_path, "-") != 0 && stat(model_path, &model) == 0 &&
           S_ISREG(model.st_mode) && strncmp(model_path, "/dev/", strlen("/dev/")) != 0 &&
           snprintf(path, PATH_MAX, "%s%s", model_path,
                    graph_side_file_suffix(GRAPH_SIDE_COLUMNS)) < PATH_MAX;
}

graph_status model_columns_write(job *run, const char *model_path, const graph_table *table) {
    char path[PATH_MAX];
    if (!find_path(model_path, path) || !has_names(table)) {
        return GRAPH_OK;
    }
    int64_t size = 1;
    for (int64_t col = 0; col < graph_table_cols(table); col++) {
        size += graph_table_col_id(table, col, NULL, 0) + 1;
    }
    char *text = NULL;
    TRY(JOB_NEW(run, &text, size));
    for (int64_t col = 0, at = 0; col < graph_table_cols(table); col++) {
        at += graph_table_col_id(table, col, text + at, (size_t)(size - at));
        text[at++] = '\n';
    }
    graph_status status = graph_text_write(run->context, path, text);
    free(text);
    return status;
}

void model_columns_compare(job *run, const char *model_path, const graph_table *table) {
    char path[PATH_MAX];
    FILE *file = find_path(model_path, path) && has_names(table) ? fopen(path, "r") : NULL;
    if (!file) {
        return;
    }
    char *fitted = NULL;
    size_t room = 0;
    for (int64_t col = 0; col < graph_table_cols(table) && getline(&fitted, &room, file) > 0;
         col++) {
        char name[NAME_BYTES];
        graph_table_col_id(table, col, name, sizeof name);
        fitted[strcspn(fitted, "\r\n")] = '\0';
        if (strncmp(name, fitted, sizeof name - 1) != 0) {
            char warning[2 * NAME_BYTES];
            snprintf(warning, sizeof warning,
                     "feature %lld is '%.200s' here and '%.200s' in %.1024s; they go by position",
                     (long long)col + 1, name, fitted, path);
            job_warn(run, warning);
            break;
        }
    }
    free(fitted);
    fclose(file);
}
