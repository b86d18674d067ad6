/* What a report shows, gathered on the host, and the parts of the page that show it. */
#pragma once

#include "graph/report/html.h"
#include "graph/runtime/call.h"

#include <graph/contrast.h>
#include <graph/report.h>

enum {
    MOST_SHOWN = 400,     /* Only this many communities are shown, which are the largest. */
    UNSCROLLED_ROWS = 20, /* A table of more communities than this scrolls. */
    SCATTER_AXES = 4,     /* The scatter plots show this many principal components. */
    LINKS_KEPT = 4,       /* A community keeps this many of its heaviest links. */
    LISTED_NAMES = 6      /* The table names this many of a community's columns or members. */
};

/* An item of a list that is sorted by falling weight. A weight of 0 ends the list. */
typedef struct community_link {
    int32_t other; /* a community in a list of links, and a vertex in a list of members */
    double weight;
} community_link;

typedef struct community_facts {
    int64_t size;
    double inside;                        /* the weight of its own edges, counted at both ends */
    double leaving;                       /* the weight of its edges to other communities */
    community_link links[LINKS_KEPT];     /* to other communities that are shown */
    community_link members[LISTED_NAMES]; /* by weighted degree, if there are no features */
    int32_t commonest_class;              /* if the table has labels */
    int64_t in_commonest;
} community_facts;

typedef struct scatter_point {
    int32_t community; /* equal to `shown` for every community that is not shown */
    float at[SCATTER_AXES];
} scatter_point;

typedef struct report_facts {
    graph_report_options options;
    const graph_csr *graph;
    const graph_partition *partition;
    const graph_pca *model; /* NULL unless a pipeline ran PCA */
    const int32_t *columns; /* the table's column for each column that was ranked, or NULL */
    iconv_t decoder;        /* for html_text */

    bool has_features; /* whether the page speaks of rows, and not of vertices */
    int64_t rows;
    int64_t edges;
    int64_t count;      /* of all communities */
    int32_t shown;      /* communities 0 to shown - 1 appear on the page */
    int64_t rows_shown; /* the sum of their sizes */
    int32_t *labels;
    community_facts *communities; /* one for each community that is shown */
    graph_contrast *higher;       /* LISTED_NAMES columns for each of them, or NULL */
    graph_contrast *lower;

    int axes; /* the principal components that each point has */
    int64_t point_count;
    scatter_point *points; /* sorted by community, or NULL if there are no scores */
    float *sorted;         /* scratch space, with a value for each point */
} report_facts;

/* Writes the whole page. */
void write_page(FILE *page, const report_facts *facts);

/* Each of these writes one SVG figure. A scatter plots component `up` against component `across`.
 * If there is no component `up`, the points lie on a line. */
void draw_scatter(FILE *page, const report_facts *facts, int across, int up);
void draw_sizes(FILE *page, const report_facts *facts);
void draw_variances(FILE *page, const graph_pca *model);
void draw_community_graph(FILE *page, const report_facts *facts);

void write_community_table(FILE *page, const report_facts *facts);

/* Opens the SVG group of a community, in its colour and with its tooltip. */
void open_community_group(FILE *page, const report_facts *facts, int32_t community);

/* The distance between ticks, 1, 2 or 5 times a power of ten, that cuts `range` into about `parts`
 * parts. */
double tick_step(double range, int parts);
