/* The parts of the report that describe the communities: the picture's legend, a card for each
 * large community, and a line for each smaller one. Each text of the user's is in a <bdi>, which
 * keeps its direction from affecting the text around it. */
#include "graph/report/facts.h"

#include <math.h>

enum {
    LEGEND_LINES = 16,
    LINE_MEMBERS = 3,
    LINE_TERMS = 3,
    LOWER_COLUMNS = 4,
    CARD_CHARACTERS = 50,
    LINE_CHARACTERS = 32
};

static void write_text(FILE *page, const char *text, int most) {
    fputs("<bdi>", page);
    markup_text(page, text, most);
    fputs("</bdi>", page);
}

static void write_vertex(FILE *page, const report_facts *facts, int32_t vertex, int most) {
    char name[NAME_SIZE];
    drawing_vertex_name(&facts->picture, vertex, name);
    write_text(page, name, most);
}

/* A community's number on its colour, as in the picture. */
static void write_tag(FILE *page, const report_facts *facts, int32_t index) {
    int colour = colour_of(&facts->picture, facts->communities[index].members[0]);
    fprintf(page, "<span class='number c%d'><b class='t%d'>%d</b></span>", colour, colour, index);
}

static void write_size(FILE *page, const report_facts *facts, int64_t size) {
    markup_count(page, size);
    fprintf(page, " %s", rows_noun(facts, size));
}

static void write_mean(FILE *page, double mean) {
    if (fabs(mean) >= 1e4 && fabs(mean) < 1e15) {
        fputs(mean < 0 ? "-" : "", page);
        markup_count(page, llround(fabs(mean)));
    } else {
        fprintf(page, "%.4g", mean);
    }
}

static void write_source(FILE *page, const report_facts *facts, const trait *one) {
    write_text(page, source_name(facts, one), LINE_CHARACTERS);
}

static void write_short_value(FILE *page, const report_facts *facts, const trait *one) {
    if (one->is_mean) {
        fputs(one->inside > one->outside ? "high " : "low ", page);
        write_source(page, facts, one);
        return;
    }
    if (!has_letter(one->value)) {
        write_source(page, facts, one);
        fputs(" ", page);
    }
    write_text(page, one->value, LINE_CHARACTERS);
    fputs(has_letter(one->value) ? " " : ": ", page);
    markup_percent(page, one->inside);
}

/* A few terms that say what a community is about: its first value, and then its columns or words.
 * If it has neither, its second value follows. */
static void write_gist(FILE *page, const report_facts *facts, int32_t index) {
    const community_facts *community = &facts->communities[index];
    int values = facts->higher || community->words[0].score > 0 ? 1 : 2;
    const char *separator = "";
    for (int at = 0; at < values && community->values[at].score > 0; at++) {
        fputs(separator, page);
        write_short_value(page, facts, &community->values[at]);
        separator = " \u00b7 ";
    }
    for (int at = 0; at < LINE_TERMS; at++) {
        char name[NAME_SIZE];
        int64_t column = facts->higher ? facts->higher[index * LISTED_COLUMNS + at].column : -1;
        if (column >= 0) {
            column_name(facts, column, name);
        } else if (facts->higher || community->words[at].score == 0) {
            break;
        }
        fputs(separator, page);
        fputs(at == 0 && column >= 0 && !has_letter(name) ? "columns " : "", page);
        write_text(page, column >= 0 ? name : community->words[at].value, LINE_CHARACTERS);
        separator = ", ";
    }
}

static void write_hubs(FILE *page, const report_facts *facts, const community_facts *community,
                       int first) {
    for (int at = first; at < first + LINE_MEMBERS && at < community->size; at++) {
        fputs(at > first ? ", " : "", page);
        write_vertex(page, facts, community->hubs[at], LINE_CHARACTERS);
    }
}

static void write_heading(FILE *page, const report_facts *facts, int32_t index) {
    if (facts->communities[index].caption[0]) {
        write_text(page, facts->communities[index].caption, CARD_CHARACTERS);
    } else {
        fprintf(page, "Community %d", index);
    }
}

void write_legend(FILE *page, const report_facts *facts) {
    int64_t listed = 0;
    int32_t lines = facts->cards < LEGEND_LINES ? facts->cards : LEGEND_LINES;
    fputs("<nav>", page);
    for (int32_t index = 0; index < lines; index++) {
        const community_facts *community = &facts->communities[index];
        fprintf(page, "<a href='#community-%d'>", index);
        write_tag(page, facts, index);
        fputs("<strong>", page);
        write_heading(page, facts, index);
        fputs("</strong><span class='n'>", page);
        markup_count(page, community->size);
        fputs("</span><small>", page);
        if (facts->higher || community->values[0].score > 0 || community->words[0].score > 0) {
            write_gist(page, facts, index);
        } else {
            /* Without traits, a caption is the first hub's name. */
            bool is_named = community->caption[0] && community->size > 1;
            fputs(is_named ? "with " : "around ", page);
            write_hubs(page, facts, community, is_named);
        }
        fputs("</small></a>\n", page);
        listed += community->size;
    }
    if (lines < facts->count) {
        fputs("<p>and ", page);
        markup_count(page, facts->count - lines);
        fputs(" more, with ", page);
        write_size(page, facts, facts->rows - listed);
        fputs("</p>", page);
    }
    fputs("</nav>\n", page);
}

static void write_values(FILE *page, const report_facts *facts, const trait *list) {
    fputs("<dt>About</dt><dd>", page);
    for (const trait *one = list; one < list + LISTED_TRAITS && one->score > 0; one++) {
        void (*write_figure)(FILE *, double) = one->is_mean ? write_mean : markup_percent;
        fputs("<div class='trait'><span><small>", page);
        write_source(page, facts, one);
        fputs("</small> ", page);
        write_text(page, one->is_mean ? "mean" : one->value, CARD_CHARACTERS);
        fputs("</span><span class='n'><b>", page);
        write_figure(page, one->inside);
        fputs("</b> <small>", page);
        write_figure(page, one->outside);
        fputs(" elsewhere</small></span>", page);
        if (!one->is_mean) {
            fprintf(page, "<i style='background-size:%.0f%%'></i>", 100 * one->inside);
        }
        fputs("</div>", page);
    }
    fputs("</dd>\n", page);
}

static void write_words(FILE *page, const trait *list) {
    fputs("<dt>In names</dt><dd class='chips'>", page);
    for (const trait *one = list; one < list + LISTED_TRAITS && one->score > 0; one++) {
        fputs("<span title='", page);
        markup_percent(page, one->outside);
        fputs(" elsewhere'>", page);
        write_text(page, one->value, LINE_CHARACTERS);
        fputs(" <small>", page);
        markup_percent(page, one->inside);
        fputs("</small></span>", page);
    }
    fputs("</dd>\n", page);
}

static void write_columns(FILE *page, const report_facts *facts, const graph_contrast *list,
                          bool are_higher) {
    if (list[0].column < 0) {
        return;
    }
    fprintf(page, "<dt>%s</dt><dd class='chips %s'>", are_higher ? "Higher" : "Lower",
            are_higher ? "up" : "down");
    int count = are_higher ? LISTED_COLUMNS : LOWER_COLUMNS;
    for (int at = 0; at < count && list[at].column >= 0; at++) {
        char name[NAME_SIZE];
        column_name(facts, list[at].column, name);
        fprintf(page, "<span title='mean %.4g here, %.4g elsewhere; %c = %.1f'>",
                list[at].mean_inside, list[at].mean_outside, facts->by_wilcoxon ? 'z' : 't',
                list[at].score);
        write_text(page, name, CARD_CHARACTERS);
        fputs("</span>", page);
    }
    fputs("</dd>\n", page);
}

static void write_members(FILE *page, const report_facts *facts, const community_facts *community) {
    int count = facts->has_features ? LINE_MEMBERS : LISTED_HUBS;
    fputs("<dt>Members</dt><dd class='chips'>", page);
    for (int at = 0; at < count && at < community->size; at++) {
        fputs("<span>", page);
        write_vertex(page, facts, community->hubs[at], CARD_CHARACTERS);
        fputs("</span>", page);
    }
    fputs("</dd>\n", page);
}

static void write_carrier(FILE *page, const report_facts *facts, int64_t side) {
    int64_t first = ((const int64_t *)graph_bridges_offsets(facts->bridges).data)[side];
    write_vertex(page, facts, ((const int32_t *)graph_bridges_carriers(facts->bridges).data)[first],
                 LINE_CHARACTERS);
    fputs("&nbsp;(", page);
    markup_percent(page, ((const double *)graph_bridges_shares(facts->bridges).data)[first]);
    fputs(")", page);
}

static void write_bridges(FILE *page, const report_facts *facts, const community_facts *community) {
    const int32_t *communities = graph_bridges_communities(facts->bridges).data;
    const double *weights = graph_bridges_weights(facts->bridges).data;
    fputs("<dt>Linked to</dt><dd>", page);
    for (int at = 0; at < community->bridge_count; at++) {
        int64_t side = community->sides[at];
        int32_t other = communities[side ^ 1];
        fputs("<a class='bridge'", page);
        if (other < facts->cards) {
            fprintf(page, " href='#community-%d'", other);
        }
        fputs(">", page);
        write_tag(page, facts, other);
        fputs("<span>", page);
        write_heading(page, facts, other);
        fputs("</span><b class='n'>", page);
        markup_percent(page, fmin(1, weights[side / 2] / community->leaving));
        fputs("</b>", page);
        if (!facts->has_features) {
            fputs("<small>", page);
            write_carrier(page, facts, side);
            fputs(" \u2194 ", page);
            write_carrier(page, facts, side ^ 1);
            fputs("</small>", page);
        }
        fputs("</a>", page);
    }
    if (community->bridge_count == 0) {
        fputs(community->leaving > 0 ? "Only smaller communities" : "No other community", page);
    }
    fputs("</dd>\n", page);
}

static double share_inside(const community_facts *community) {
    double volume = community->inside + community->leaving;
    return volume > 0 ? community->inside / volume : NAN;
}

static void write_card(FILE *page, const report_facts *facts, int32_t index) {
    const community_facts *community = &facts->communities[index];
    fprintf(page, "<article id='community-%d' class='c%d'><h3>", index,
            colour_of(&facts->picture, community->members[0]));
    write_tag(page, facts, index);
    write_heading(page, facts, index);
    fputs("</h3><p>", page);
    write_size(page, facts, community->size);
    fputs(" \u00b7 ", page);
    markup_percent(page, (double)community->size / (double)facts->rows);
    fputs(" of all \u00b7 ", page);
    markup_percent(page, share_inside(community));
    fputs(" inside</p><dl>\n", page);
    if (community->values[0].score > 0) {
        write_values(page, facts, community->values);
    }
    if (community->words[0].score > 0) {
        write_words(page, community->words);
    }
    if (facts->higher) {
        write_columns(page, facts, facts->higher + (int64_t)index * LISTED_COLUMNS, true);
        write_columns(page, facts, facts->lower + (int64_t)index * LISTED_COLUMNS, false);
    }
    if (facts->has_members) {
        write_members(page, facts, community);
    }
    write_bridges(page, facts, community);
    fputs("</dl></article>\n", page);
}

void write_cards(FILE *page, const report_facts *facts) {
    fputs("<div class='cards'>\n", page);
    for (int32_t index = 0; index < facts->cards; index++) {
        write_card(page, facts, index);
    }
    fputs("</div>\n", page);
}

void write_smaller_communities(FILE *page, const report_facts *facts) {
    fputs("<ol class='lines'>\n", page);
    for (int32_t index = facts->cards; index < facts->shown; index++) {
        const community_facts *community = &facts->communities[index];
        fputs("<li>", page);
        write_tag(page, facts, index);
        fputs("<span class='n'>", page);
        write_size(page, facts, community->size);
        fputs("</span><span>", page);
        if (facts->has_members) {
            write_hubs(page, facts, community, 0);
        }
        fputs(" <small>", page);
        write_gist(page, facts, index);
        fputs("</small></span></li>\n", page);
    }
    fputs("</ol>\n", page);
}
