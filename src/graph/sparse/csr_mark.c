/* Lets a caller say what a store's values mean, as the searches do for their own results. */
#include "graph/sparse/sparse_store.h"

void graph_csr_mark_distances(graph_csr *csr) {
    if (csr) {
        csr->holds_distances = true;
    }
}
