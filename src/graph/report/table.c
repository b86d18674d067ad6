/* The report's table, with a row for each community that is shown. */
#include "graph/report/facts.h"

#include <math.h>

enum {
    NAME_BYTES = 60,
    LOWER_NAMES = 3
};

typedef int64_t name_speller(const graph_table *table, int64_t index, char *text, size_t size);

/* Writes a name, or its index if the table lacks it, and closes the caller's open <bdi>. */
static void write_name(FILE *page, const report_facts *facts, const graph_table *table,
                       name_speller *spell, int64_t index) {
    char name[2 * NAME_BYTES] = "";
    if (spell(table, index, name, sizeof name) < 0) {
        snprintf(name, sizeof name, "%lld", (long long)index);
    }
    html_text(page, facts->decoder, name, NAME_BYTES);
    fputs("</bdi> ", page);
}

static void write_columns(FILE *page, const report_facts *facts, const graph_contrast *list,
                          int count, const char *class_name) {
    const graph_table *names =
        facts->options.columns ? facts->options.columns : facts->options.table;
    const int32_t *columns = facts->columns;
    fprintf(page, "<td class='%s'>", class_name);
    for (int at = 0; at < count && list[at].column >= 0; at++) {
        fprintf(page, "<bdi title='mean %.4g here, %.4g elsewhere; t = %.1f'>",
                list[at].mean_inside, list[at].mean_outside, list[at].score);
        write_name(page, facts, names, graph_table_col_symbol,
                   columns ? columns[list[at].column] : list[at].column);
    }
    fputs("</td>", page);
}

static void write_members(FILE *page, const report_facts *facts, const community_link *members) {
    fputs("<td>", page);
    for (int at = 0; at < LISTED_NAMES && members[at].weight > 0; at++) {
        fputs("<bdi>", page);
        write_name(page, facts, facts->options.table, graph_table_row_id, members[at].other);
    }
    fputs("</td>", page);
}

static void write_row(FILE *page, const report_facts *facts, int32_t index) {
    const community_facts *community = &facts->communities[index];
    fprintf(page, "<tr><th><i class='c%d'></i>%d</th><td class='n'>", index, index);
    html_count(page, community->size);
    fputs("</td><td class='n'>", page);
    html_percent(page, (double)community->size / (double)facts->rows);
    fputs("</td><td class='n'>", page);
    double volume = community->inside + community->leaving;
    html_percent(page, volume > 0 ? community->inside / volume : NAN);
    fputs("</td><td class='linked'>", page);
    for (int at = 0; at < LINKS_KEPT && community->links[at].weight > 0; at++) {
        fprintf(page, "%s%d", at > 0 ? ", " : "", community->links[at].other);
    }
    fputs("</td>", page);
    if (community->in_commonest > 0) {
        fputs("<td class='label'><bdi>", page);
        write_name(page, facts, facts->options.table, graph_table_class_name,
                   community->commonest_class);
        html_percent(page, (double)community->in_commonest / (double)community->size);
        fputs("</td>", page);
    }
    if (facts->higher) {
        write_columns(page, facts, facts->higher + (int64_t)index * LISTED_NAMES, LISTED_NAMES,
                      "up");
        write_columns(page, facts, facts->lower + (int64_t)index * LISTED_NAMES, LOWER_NAMES,
                      "down");
    } else {
        write_members(page, facts, community->members);
    }
    fputs("</tr>\n", page);
}

void write_community_table(FILE *page, const report_facts *facts) {
    fprintf(page,
            "<div class='scroll%s'><table class='communities'><thead><tr><th>Community</th>"
            "<th class='n'>Size</th><th class='n'>Share</th><th class='n'>Inside</th>"
            "<th>Linked to</th>%s%s</tr></thead><tbody>\n",
            facts->shown > UNSCROLLED_ROWS ? " long" : "",
            facts->communities[0].in_commonest > 0 ? "<th>Commonest label</th>" : "",
            facts->higher ? "<th>Higher columns</th><th>Lower columns</th>"
                          : "<th>Best-connected members</th>");
    for (int32_t index = 0; index < facts->shown; index++) {
        write_row(page, facts, index);
    }
    fputs("</tbody></table></div>\n", page);
}
