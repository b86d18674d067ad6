/* Chooses a pipeline's preparation from what the file shows its values to be. */
#include "io/anndata/h5ad.h"

#include <graph/h5ad.h>

#include <stdio.h>

static graph_status refuse(graph_context *context, const graph_table *table, const char *fault,
                           const char *remedy) {
    const h5ad_origin *origin = table->origin;
    char layers[MESSAGE_BYTES / 2] = "";
    if (origin && origin->others[0]) {
        snprintf(layers, sizeof layers, "choose the raw counts with --layer (%s), or ",
                 origin->others);
    }
    return FAIL(context, GRAPH_ERROR_DATA, "%s: %.64s %s; %s%s", table->name,
                origin ? origin->matrix : "the matrix", fault, layers, remedy);
}

static bool sets_limit(const graph_cells_options *selection) {
    return selection->empty_droplets == GRAPH_DROPLETS_DROP || selection->min_counts > 0 ||
           selection->max_counts > 0 || selection->min_genes > 0 || selection->max_genes > 0 ||
           selection->max_mito_share > 0;
}

static graph_status suit_table(graph_context *context, const graph_table *table,
                               int32_t *preparation, graph_cells_options *selection) {
    REQUIRE(context, table);
    REQUIRE(context, preparation);
    REQUIRE(context, selection);
    graph_cells_options chosen = {0};
    TRY(sized_struct_read(context, selection, &chosen, sizeof chosen));
    cell_values values = table->cell_values;
    bool unchosen = *preparation == GRAPH_PIPELINE_DEFAULT;
    if (values == VALUES_FRACTIONS && unchosen) {
        return refuse(context, table, "has fractions, so it may be normalised already",
                      "give --prepare none to use it as it is, or --prepare counts if it does hold "
                      "counts");
    }
    if (values >= VALUES_FRACTIONS && *preparation != GRAPH_PREPARE_COUNTS && sets_limit(&chosen)) {
        return refuse(context, table, "is not taken for counts, by which cells are selected",
                      "leave out the limits on cells");
    }
    if (values != VALUES_UNKNOWN && unchosen) {
        *preparation = values == VALUES_COUNTS ? GRAPH_PREPARE_COUNTS : GRAPH_PREPARE_NONE;
    }
    /* graph_cells_select does not look for empty droplets among fractions unless it is told to. */
    if (values == VALUES_FRACTIONS && *preparation == GRAPH_PREPARE_COUNTS &&
        chosen.empty_droplets == GRAPH_DROPLETS_AUTO) {
        chosen.empty_droplets = GRAPH_DROPLETS_DROP;
    }
    return sized_struct_reply(context, selection, &chosen, sizeof chosen);
}

graph_status graph_pipeline_suit_table(graph_context *context, const graph_table *table,
                                       int32_t *preparation, graph_cells_options *selection) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, suit_table(context, table, preparation, selection));
}
