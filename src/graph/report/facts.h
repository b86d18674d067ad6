/* What a report shows, gathered on the host, and the parts of the page that show it. */
#ifndef GRAPH_TOOLS_REPORT_REPORT_FACTS_H
#define GRAPH_TOOLS_REPORT_REPORT_FACTS_H

#include "graphtool/report/html.h"
#include "graphtool/report/report.h"

enum {
    MOST_SHOWN = 400,     /* communities, which are the largest */
    MOST_POINTS = 20000,  /* in a scatter, roughly */
    LEAST_POINTS = 10,    /* of a community that is shown, if it has them */
    UNSCROLLED_ROWS = 20, /* of the table */
    SCATTER_AXES = 4,
    LINKS_KEPT = 4,  /* of a community: its heaviest */
    LISTED_NAMES = 6 /* of a community's columns, or members */
};

typedef struct community_link {
    int32_t other; /* or a member */
    double weight; /* 0 once there are no more */
} community_link;

typedef struct community_facts {
    int64_t size;
    double inside;                        /* the weight of its own edges, counted at both ends */
    double leaving;                       /* and of those to other communities */
    community_link links[LINKS_KEPT];     /* to those that are shown */
    community_link members[LISTED_NAMES]; /* by weighted degree, if there are no features */
    int32_t commonest_class;              /* if the table has labels */
    int64_t in_commonest;
} community_facts;

typedef struct scatter_point {
    int32_t community; /* `shown` for all that are not */
    float at[SCATTER_AXES];
} scatter_point;

typedef struct report_facts {
    const report_subject *subject;
    const char *unit; /* "rows" or "vertices" */
    int64_t rows;
    int64_t count; /* of communities */
    int32_t shown;
    int64_t rows_shown;
    int32_t *labels;
    community_facts *communities; /* those that are shown */
    graph_contrast *higher;       /* LISTED_NAMES for each of those, or NULL */
    graph_contrast *lower;
    int axes;
    int64_t point_count;
    scatter_point *points; /* by community, or NULL */
} report_facts;

/* Free the facts even after a failure. */
graph_status report_gather(job *run, const report_subject *subject, report_facts *facts);
void report_facts_free(report_facts *facts);

/* Each writes one figure. A scatter is of two axes, of which the second may be one too many. */
graph_status draw_scatter(job *run, FILE *page, const report_facts *facts, int across, int up);
void draw_sizes(FILE *page, const report_facts *facts);
void draw_variances(FILE *page, const graph_pca *model);
void draw_community_graph(FILE *page, const report_facts *facts);

void write_community_table(FILE *page, const report_facts *facts);

/* Opens the SVG group of a community, in its colour and with its tooltip. */
void open_community_group(FILE *page, const report_facts *facts, int32_t community);

/* A round step that cuts `range` into about `parts`. */
double tick_step(double range, int parts);

#endif
