/* The report's section on the cells that were dropped. */
#include "graph/report/facts.h"

/* The words before and after each status's limit. */
static const char *const REASONS[][2] = {
    [GRAPH_CELL_EMPTY] = {"Empty droplets, with fewer than", " counts"},
    [GRAPH_CELL_FEW_COUNTS] = {"Fewer than", " counts"},
    [GRAPH_CELL_MANY_COUNTS] = {"More than", " counts"},
    [GRAPH_CELL_FEW_GENES] = {"Fewer than", " genes"},
    [GRAPH_CELL_MANY_GENES] = {"More than", " genes"},
    [GRAPH_CELL_HIGH_MITO] = {"More than", "% of the counts in mitochondrial genes"}};

void write_dropped_cells(FILE *page, const graph_cells *cells) {
    int64_t rows = graph_cells_statuses(cells).rows;
    int64_t kept = graph_cells_count(cells, GRAPH_CELL_KEPT);
    fputs("<section id='cells' class='panel'><h2>Cells</h2><p>", page);
    markup_count(page, kept);
    fputs(" of the ", page);
    markup_count(page, rows);
    fprintf(page, " barcodes were kept.%s</p><table>",
            kept < rows ? " Each of the others is counted under the first reason that applies."
                        : "");
    for (graph_cell_status status = GRAPH_CELL_EMPTY; graph_cell_status_name(status); status++) {
        double limit = graph_cells_limit(cells, status);
        if (limit > 0) {
            fprintf(page, "<tr><th>%s %.10g%s</th><td class='n'>", REASONS[status][0],
                    status == GRAPH_CELL_HIGH_MITO ? 100 * limit : limit, REASONS[status][1]);
            markup_count(page, graph_cells_count(cells, status));
            fputs("</td></tr>\n", page);
        }
    }
    fputs("</table></section>\n", page);
}
