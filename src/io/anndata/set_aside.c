/* Renames an input's element whose key a result needs, so that the output loses nothing of it. */
#include "io/anndata/document.h"

#define ASIDE "_input"

/* Where the results of scanpy's steps in uns record the key of an element of another group. */
static const struct {
    const char *group;
    const char *path;
} REFERENCES[] = {{"obs", "params/groupby"},
                  {"obs", "groups"},
                  {"obsm", "params/use_rep"},
                  {"obsp", "connectivities_key"},
                  {"obsp", "distances_key"}};

static graph_status rename_reference(const h5ad_document *document, hdf5_node *step,
                                     const char *path, const char *old_key, const char *new_key) {
    hdf5_node *node = node_child(step, path);
    if (!node || node->form.kind != NODE_TEXTS || node->form.rank != 0) {
        return GRAPH_OK;
    }
    TRY(hdf5_load(document->source, node));
    if (!span_equal(id_text(&node->texts, 0, NULL), span_of(old_key))) {
        return GRAPH_OK;
    }
    const char *slash = strrchr(path, '/');
    hdf5_node *parent = slash ? node_at(step, (span){path, slash}) : step;
    return put_text(document->memory, parent, node->name, new_key);
}

static graph_status rename_references(const h5ad_document *document, hdf5_node *uns,
                                      const char *group, const char *old_key, const char *new_key) {
    for (size_t at = 0; at < sizeof REFERENCES / sizeof *REFERENCES; at++) {
        if (strcmp(REFERENCES[at].group, group) != 0) {
            continue;
        }
        FOR_EACH_NODE (step, uns->children) {
            TRY(rename_reference(document, step, REFERENCES[at].path, old_key, new_key));
        }
    }
    return GRAPH_OK;
}

/* The result has room for a number after it. */
static graph_status join_key(scope *owner, const char *start, const char *end, char **key) {
    TRY(NEW_HOST(owner, key, (int64_t)(strlen(start) + strlen(end)) + NUMBER_BYTES + 1));
    stpcpy(stpcpy(*key, start), end);
    return GRAPH_OK;
}

/* scanpy finds a column's colours, sizes and dendrogram by keys that it derives from the column's.
 * The dendrogram is only a cache, which scanpy fills again. */
static graph_status rename_derived(scope *owner, hdf5_node *uns, const char *old_key,
                                   const char *new_key) {
    static const char *const endings[] = {"_colors", "_sizes"};
    char *key = NULL;
    for (size_t at = 0; at < sizeof endings / sizeof *endings; at++) {
        TRY(join_key(owner, old_key, endings[at], &key));
        hdf5_node *node = node_child(uns, key);
        if (node) {
            TRY(join_key(owner, new_key, endings[at], &key));
            nodes_remove(&uns->children, key);
            node->name = key;
        }
    }
    TRY(join_key(owner, "dendrogram_", old_key, &key));
    nodes_remove(&uns->children, key);
    return GRAPH_OK;
}

graph_status h5ad_set_aside(const h5ad_document *document, const char *group, const char *key) {
    scope *owner = document->memory;
    hdf5_node *parent = node_child(document->root, group);
    hdf5_node *node = node_child(parent, key);
    if (!node) {
        return GRAPH_OK;
    }
    char *new_key = NULL;
    TRY(join_key(owner, key, ASIDE, &new_key));
    char *end = new_key + strlen(new_key);
    for (int64_t number = 2; node_child(parent, new_key); number++) {
        *format_integer(end, number) = '\0';
    }
    node->name = new_key;
    if (node_attribute(parent, "column-order")) {
        TRY(frame_list_column(owner, parent, new_key));
    }
    hdf5_node *uns = node_child(document->root, "uns");
    if (!uns) {
        return GRAPH_OK;
    }
    TRY(parent == document->obs ? rename_derived(owner, uns, key, new_key) : GRAPH_OK);
    return rename_references(document, uns, group, key, new_key);
}
