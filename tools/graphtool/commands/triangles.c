/* graphtool triangles: the triangles at each vertex, its clustering, and the transitivity. */
#include "graphtool/analytic.h"
#include "graphtool/commands/commands.h"

typedef struct triangles_command {
    analytic frame;
    graph_triangle_totals totals;
} triangles_command;

static const struct argp PARSER = {
    .children = RANKED_ANALYTIC_CHILDREN,
    .doc = "Count the triangles at each vertex, and find its local clustering coefficient. "
           "Direction, weights, self-loops and repeats are ignored. --top ranks by triangles.\v"
           "Example:\n  graphtool triangles datasets/karate.mtx -o triangles.tsv"};

/* Each edge intersects two rows, whose lengths grow with the mean degree. */
static double count_passes(const analytic *command) {
    const graph_table *table = analytic_table(command);
    return 2 + 2 * (double)graph_table_entries(table) / (double)(graph_table_rows(table) + 1);
}

static graph_status count_triangles(job *run, analytic *frame) {
    graph_triangle_totals *totals = &((triangles_command *)frame)->totals;
    totals->size = sizeof *totals;
    TRY(graph_triangles(run->context, frame->network, &frame->columns[0], &frame->columns[1],
                        totals));
    summary_count(run->summary, "triangles", totals->triangles);
    summary_real(run->summary, "transitivity", totals->transitivity);
    summary_real(run->summary, "mean_clustering", totals->mean_clustering);
    return GRAPH_OK;
}

static graph_status validate_triangles(job *run, analytic *frame) {
    const graph_triangle_totals *totals = &((triangles_command *)frame)->totals;
    return job_validated(run,
                         graph_validate_triangles(run->context, frame->network, &frame->columns[0],
                                                  &frame->columns[1], totals, &run->validation));
}

static const analytic_method TRIANGLES = {.names = {"triangles", "clustering"},
                                          .types = {GRAPH_INT64, GRAPH_FLOAT64},
                                          .weighting = GRAPH_UNWEIGHTED,
                                          .ignores_direction = true,
                                          .passes = count_passes,
                                          .compute = count_triangles,
                                          .validate = validate_triangles};

int triangles_main(int argc, char **argv) {
    triangles_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    return analytic_run(&TRIANGLES, &command.frame);
}
