/* Reads the .h5 files of 10x Genomics' Cell Ranger, which hold a CSC matrix of features x cells.
 * From version 3 it is in the group `matrix`, and before that each genome has a group of its own.
 * The table is cells x features. This file also tells such a file from an .h5ad. */
#include "io/anndata/h5ad.h"
#include "io/formats/formats.h"
#include "io/read/feature_types.h"
#include "io/read/values.h"

#include <stdio.h>

enum {
    LIST_BYTES = 512
};

static bool holds_counts(const hdf5_node *group) {
    return node_child(group, "barcodes") && node_child(group, "indptr");
}

static graph_status refuse_genome(const reading *job, const dictionary *genomes) {
    char known[LIST_BYTES] = "";
    for (int64_t at = 0; at < genomes->count; at++) {
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", length > 0 ? ", " : "",
                 span_excerpt(dictionary_name(genomes, at)).text);
    }
    const char *wanted = job->options.genome;
    if (genomes->count == 0) {
        return READ_FAIL(job, "names no genomes; leave out --genome");
    }
    return wanted ? READ_FAIL(job, "has no genome '%s'; give --genome one of: %s",
                              span_excerpt(span_of(wanted)).text, known)
                  : READ_FAIL(job, "has a matrix for each genome; give --genome one of: %s", known);
}

static graph_status choose_genome_group(const hdf5_file *file, const hdf5_node **chosen) {
    const char *wanted = file->job->options.genome;
    dictionary genomes = {.memory = file->job->scratch};
    *chosen = NULL;
    FOR_EACH_NODE (group, file->root->children) {
        int64_t number = 0;
        if (holds_counts(group)) {
            TRY(dictionary_add(&genomes, span_of(group->name), &number));
            *chosen = !wanted || strcmp(wanted, group->name) == 0 ? group : *chosen;
        }
    }
    return *chosen && (wanted || genomes.count == 1) ? GRAPH_OK
                                                     : refuse_genome(file->job, &genomes);
}

static graph_status mark_genome(hdf5_file *file, const hdf5_node *features, bool **is_chosen) {
    reading *job = file->job;
    dictionary genomes = {.memory = job->scratch};
    span wanted = span_of(job->options.genome);
    id_list names = {0};
    if (node_child(features, "genome")) {
        TRY(hdf5_load_texts(file, features, "genome", job->table->cols, &names));
    }
    TRY(NEW_HOST(job->scratch, is_chosen, names.count));
    for (int64_t col = 0, number = 0; col < names.count; col++) {
        span name = id_text(&names, col, NULL);
        TRY(span_length(name) > 0 ? dictionary_add(&genomes, name, &number) : GRAPH_OK);
        (*is_chosen)[col] = span_equal(name, wanted);
    }
    return dictionary_find(&genomes, wanted) != NO_NAME ? GRAPH_OK : refuse_genome(job, &genomes);
}

/* `features` is NULL for the older layout, which has only genes. */
static graph_status select_features(hdf5_file *file, const hdf5_node *features) {
    reading *job = file->job;
    id_list names = {0};
    name_column types = {.names = {.memory = job->scratch}};
    bool *in_genome = NULL;
    int32_t *kept = NULL;
    if (features) {
        TRY(hdf5_load_texts(file, features, "feature_type", job->table->cols, &names));
        TRY(job->options.genome ? mark_genome(file, features, &in_genome) : GRAPH_OK);
    }
    for (int64_t col = 0; col < job->table->cols; col++) {
        span type = features ? id_text(&names, col, NULL) : span_of("");
        TRY(feature_types_add(job, &types, plain_field(type)));
    }
    return feature_types_select(job, &types, in_genome, &kept);
}

static graph_status read_counts(hdf5_file *file) {
    reading *job = file->job;
    graph_table *table = job->table;
    const hdf5_node *group = node_child(file->root, "matrix");
    const hdf5_node *features = node_child(group, "features");
    TRY(features ? GRAPH_OK : choose_genome_group(file, &group));
    hdf5_node *shape = NULL;
    TRY(hdf5_require(file, group, "shape", &shape));
    TRY(hdf5_load_shape(file, shape));
    int64_t cells = table->cols;
    table->cols = table->rows;
    table->rows = cells;
    id_list texts;
    TRY(hdf5_load_texts(file, group, "barcodes", table->rows, &texts));
    TRY(names_make_row_ids(job, &texts));
    TRY(hdf5_load_texts(file, group, features ? "features/id" : "genes", table->cols, &texts));
    TRY(names_from_texts(job, &texts, &table->col_ids));
    TRY(hdf5_load_texts(file, group, features ? "features/name" : "gene_names", table->cols,
                        &texts));
    TRY(names_from_texts(job, &texts, &table->symbols));
    TRY(hdf5_load_sparse(file, group, true));
    table->is_features = true;
    table->cell_values = VALUES_COUNTS;
    TRY(select_features(file, features));
    return values_finish_binary(job);
}

static graph_status read_by_contents(hdf5_file *file, void *unused) {
    (void)unused;
    reading *job = file->job;
    bool is_tenx = false;
    FOR_EACH_NODE (group, file->root->children) {
        is_tenx |= holds_counts(group);
    }
    job->table->format = is_tenx ? "10x" : "h5ad";
    job->table->direction = format_direction(job->table->format);
    TRY(reading_check_column_options(job));
    return is_tenx ? read_counts(file) : h5ad_read(file);
}

graph_status hdf5_read(reading *job) {
    return hdf5_read_with(job, read_by_contents, NULL);
}
