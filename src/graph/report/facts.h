/* What a report shows, gathered on the host, and the parts of the page that show it. */
#pragma once

#include "graph/picture/drawing.h"

#include <graph/contrast.h>
#include <graph/members.h>
#include <graph/report.h>

enum {
    MOST_SHOWN = MOST_GROUPS, /* Only this many communities are shown, which are the largest. */
    MOST_CARDS = 30,          /* This many are described in full, and the others in a line each. */
    LISTED_HUBS = 8,
    LISTED_BRIDGES = 3,
    LISTED_COLUMNS = 8,
    LISTED_TRAITS = 6
};

/* Where a trait comes from, if not from the attribute with that index. */
enum {
    FROM_LABELS = -1,
    FROM_WORDS = -2
};

/* Something that a community's members have more of than the other vertices. In a list, the highest
 * score comes first, and a score of 0 is the end. */
typedef struct trait {
    double score;
    int32_t source;
    bool is_mean;  /* whether the next two are means of the attribute, or else shares of vertices */
    double inside; /* among the members */
    double outside;
    char value[NAME_SIZE];
} trait;

typedef struct community_facts {
    int64_t size;
    const int32_t *members;
    int32_t hubs[LISTED_HUBS]; /* the members with the highest degrees, highest first */
    double inside;             /* the weight of its own edges, counted at both ends */
    double leaving;            /* the weight of its edges to other communities */
    int bridge_count;
    int64_t sides[LISTED_BRIDGES]; /* its own side of each of its heaviest bridges */
    trait values[LISTED_TRAITS];   /* of the labels and the attributes */
    trait words[LISTED_TRAITS];    /* of the members' names */
    char caption[NAME_SIZE];       /* what the picture and the legend call it; may be "" */
} community_facts;

typedef struct report_facts {
    graph_report_options options;
    const graph_csr *graph;
    const graph_partition *partition;
    const graph_pca *model; /* NULL unless a pipeline ran PCA */

    bool has_features; /* whether the page speaks of rows, and not of vertices */
    bool has_members;  /* false for rows without ids, whose numbers would say little */
    int64_t rows;
    int64_t edges;
    int64_t count;      /* of all communities */
    int32_t shown;      /* communities 0 to shown - 1 appear on the page */
    int32_t cards;      /* those to cards - 1 are described in full */
    int64_t rows_shown; /* the sum of the sizes of those that are shown */
    graph_members *members;
    graph_bridges *bridges;       /* between the communities that are shown */
    community_facts *communities; /* one for each community that is shown */
    graph_contrast *higher;       /* LISTED_COLUMNS columns for each of them, or NULL */
    graph_contrast *lower;
    bool by_wilcoxon;           /* whether their scores are Wilcoxon's z, or else Welch's t */
    graph_markers *own_markers; /* those that the report found, if it was given none */
    drawing picture;
} report_facts;

/* Fills in the communities' `values` and `words`, once their members are known. */
MUST_USE graph_status find_traits(graph_context *context, report_facts *facts);

/* The name of a column that a graph_contrast refers to. */
void column_name(const report_facts *facts, int64_t column, char name[NAME_SIZE]);

/* The name of the attribute that a value comes from, or "label". */
const char *source_name(const report_facts *facts, const trait *one);

/* Whether a name is more than a number. */
bool has_letter(const char *text);

/* Writes the whole page, as a markup_printer whose subject is a report_facts. */
void write_page(FILE *page, const void *subject);

/* The parts of the page. */
void write_style(FILE *page);
void write_legend(FILE *page, const report_facts *facts);
void write_dropped_cells(FILE *page, const graph_cells *cells);
void write_cards(FILE *page, const report_facts *facts);
void write_smaller_communities(FILE *page, const report_facts *facts);

static inline const char *rows_noun(const report_facts *facts, int64_t count) {
    if (count == 1) {
        return facts->has_features ? "row" : "vertex";
    }
    return facts->has_features ? "rows" : "vertices";
}
