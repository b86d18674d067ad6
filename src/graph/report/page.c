/* The report's page: its heading, and its sections in order. */
#include "graph/report/facts.h"

#include <math.h>

enum {
    TITLE_CHARACTERS = 120,
    VALUE_CHARACTERS = 400,
    COMMAND_CHARACTERS = 1 << 14,
    MOST_BARS = 100,
    MOST_ITEMS = 40 /* of the warnings, and of the resolutions */
};

static const char HEAD[] = "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
                           "<meta http-equiv='Content-Security-Policy' "
                           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                           "<meta name='viewport' content='width=device-width,initial-scale=1'>\n";

static void write_count(FILE *page, int64_t count, const char *noun, const char *end) {
    fputs("<b>", page);
    markup_count(page, count);
    fprintf(page, "</b>&nbsp;%s%s", noun, end);
}

static void write_figures(FILE *page, const report_facts *facts) {
    const graph_report_options *options = &facts->options;
    write_count(page, facts->count, facts->count == 1 ? "community" : "communities", " among ");
    write_count(page, facts->rows, rows_noun(facts, facts->rows), " with ");
    if (options->features) {
        int64_t columns = graph_matrix_cols(options->features);
        write_count(page, columns, columns == 1 ? "column" : "columns", " and ");
    }
    write_count(page, facts->edges, facts->edges == 1 ? "edge" : "edges", "");
    double modularity = graph_partition_modularity(facts->partition);
    if (isfinite(modularity)) {
        fprintf(page, ", at a modularity of <b>%.3f</b>", modularity);
    }
    fputs(".", page);
    const graph_lists *neighbors = graph_pipeline_neighbors(options->pipeline);
    if (neighbors && graph_lists_recall(neighbors) < 1) {
        fprintf(page, " The neighbours have a recall of <b>%.3f</b>.",
                graph_lists_recall(neighbors));
    }
}

static void write_method(FILE *page, const report_facts *facts) {
    const graph_report_options *options = &facts->options;
    fputs(" Found", page);
    if (options->method) {
        fputs(" by ", page);
        markup_text(page, options->method, TITLE_CHARACTERS);
        fputs("'s method", page);
    }
    double resolution = graph_partition_resolution(facts->partition);
    if (!isnan(resolution)) {
        fprintf(page, " at resolution %g,", resolution);
    }
    fputs(" with ", page);
    markup_text(page, options->program ? options->program : "libgraph", TITLE_CHARACTERS);
    fprintf(page, " %s.", graph_version());
}

static void write_heading(FILE *page, const report_facts *facts) {
    const char *title = facts->options.title ? facts->options.title : "a graph";
    fprintf(page, "%s<title>Communities of ", HEAD);
    markup_text(page, title, TITLE_CHARACTERS);
    fputs("</title>\n", page);
    write_style(page);
    fputs("</head><body>\n<h1>Communities of <bdi>", page);
    markup_text(page, title, TITLE_CHARACTERS);
    fputs("</bdi></h1><p>", page);
    write_figures(page, facts);
    write_method(page, facts);
    fputs("</p>\n", page);
}

static void write_layout(FILE *page, const report_facts *facts) {
    const drawing *picture = &facts->picture;
    fputs("<section id='layout' class='panel'><figure>", page);
    drawing_print(page, picture);
    fputs("<figcaption>", page);
    fprintf(page, "The %s are coloured by community. ", rows_noun(facts, 2));
    if (picture->vertices <= MOST_DISCS) {
        fprintf(page, "%sPoint at a disc for its name. ",
                picture->highest_degree > 0 ? "A larger disc has more edges. " : "");
    } else if (2 * picture->dots.count < picture->vertices) {
        fprintf(page, "A dot may stand for several %s, and is paler where they are fewer. ",
                rows_noun(facts, 2));
    }
    fputs(picture->edges_sampled ? "The edges are a random sample. " : "", page);
    fputs(picture->group_count > COLOURS ? "Colours repeat among the smaller communities. " : "",
          page);
    fputs(picture->group_count < facts->count ? "The smallest communities are grey." : "", page);
    fputs("</figcaption></figure>\n", page);
    write_legend(page, facts);
    fputs("</section>\n", page);
}

static void write_communities(FILE *page, const report_facts *facts) {
    bool has_traits = false;
    for (int32_t index = 0; index < facts->cards; index++) {
        const community_facts *community = &facts->communities[index];
        has_traits |= community->values[0].score > 0 || community->words[0].score > 0;
    }
    char ranking[128];
    snprintf(ranking, sizeof ranking,
             " Columns are ranked by %s against all other rows; point at one for its means.",
             facts->by_wilcoxon ? "Wilcoxon's z" : "Welch's t");
    fprintf(page,
            "<section id='communities'><h2>%s</h2><p><em>Inside</em> is the share of a community's "
            "edge weight that stays within it.%s%s%s Beside a link is its share of the weight that "
            "leaves the community%s.</p>\n",
            facts->has_features ? "What sets each community apart" : "Who is in each community",
            has_traits ? " Beside a value or a word is the share of the members that have it." : "",
            facts->higher ? ranking : "",
            facts->has_members ? " The members listed have the highest degrees, counting edges to "
                                 "other communities too."
                               : "",
            facts->has_features
                ? ""
                : ", and below it is the vertex on each side that carries the largest part");
    write_cards(page, facts);
    fputs("</section>\n", page);
}

static void write_smaller(FILE *page, const report_facts *facts) {
    int32_t count = facts->shown - facts->cards;
    fprintf(page, "<section id='smaller' class='panel'><details><summary>%d smaller %s</summary>",
            count, count == 1 ? "community" : "communities");
    write_smaller_communities(page, facts);
    fputs("</details>", page);
    if (facts->shown < facts->count) {
        fprintf(page, "<p>This page shows the %d largest; the other ", facts->shown);
        markup_count(page, facts->count - facts->shown);
        fputs(" have ", page);
        markup_percent(page, (double)(facts->rows - facts->rows_shown) / (double)facts->rows);
        fprintf(page, " of the %s.</p>", rows_noun(facts, 2));
    }
    fputs("</section>\n", page);
}

static void write_variances(FILE *page, const graph_pca *model) {
    const double *ratios = graph_pca_ratios(model).data;
    int64_t count = graph_pca_components(model);
    double total = 0;
    for (int64_t at = 0; at < count; at++) {
        total += ratios[at];
    }
    fputs("<section id='variance' class='panel'><h2>Variance explained</h2><p>The principal "
          "components hold ",
          page);
    markup_percent(page, total);
    fputs(" of the variance, and the first holds ", page);
    markup_percent(page, ratios[0]);
    fputs(".</p><div class='bars'>", page);
    double sum = 0;
    for (int at = 0; at < count && at < MOST_BARS; at++) {
        sum += ratios[at];
        fprintf(page, "<div style='height:%.1f%%' title='Component %d: ",
                100 * ratios[at] / fmax(ratios[0], 1e-9), at + 1);
        markup_percent(page, ratios[at]);
        fputs(", and ", page);
        markup_percent(page, sum);
        fputs(" so far'></div>", page);
    }
    fputs("</div></section>\n", page);
}

static void write_timings(FILE *page, const report_facts *facts) {
    double longest = 1e-9;
    double total = 0;
    for (const graph_report_timing *one = facts->options.timings; one->step; one++) {
        longest = fmax(longest, one->seconds);
        total += one->seconds;
    }
    fprintf(page,
            "<section id='timings' class='panel'><h2>Timings</h2><p>%.3f s, before the results "
            "were written.</p>"
            "<table>",
            total);
    for (const graph_report_timing *one = facts->options.timings; one->step; one++) {
        fputs("<tr><th>", page);
        markup_text(page, one->step, TITLE_CHARACTERS);
        fprintf(page,
                "</th><td class='n'>%.3f s</td><td>"
                "<div style='width:%.1f%%'></div></td></tr>\n",
                one->seconds, 100 * one->seconds / longest);
    }
    fputs("</table></section>\n", page);
}

/* The caller's entries, and then a row for each resolution if there are several. */
static void write_summary(FILE *page, const report_facts *facts) {
    fputs("<section id='summary' class='panel'><h2>Summary</h2><p>The settings and figures of this "
          "run.</p>"
          "<table>",
          page);
    for (const graph_report_entry *entry = facts->options.summary; entry->name; entry++) {
        fputs("<tr><th>", page);
        markup_text(page, entry->name, TITLE_CHARACTERS);
        fputs("</th><td>", page);
        markup_text(page, entry->text ? entry->text : "", VALUE_CHARACTERS);
        fputs("</td></tr>\n", page);
    }
    int64_t resolutions = graph_partition_resolution_count(facts->partition);
    for (int at = 0; resolutions > 1 && at < resolutions && at < MOST_ITEMS; at++) {
        const graph_partition *one = graph_partition_at_resolution(facts->partition, at);
        double modularity = graph_partition_modularity(one);
        fprintf(page, "<tr><th>at resolution %g</th><td>", graph_partition_resolution(one));
        markup_count(page, graph_partition_count(one));
        fprintf(page, " communities, modularity %.4f</td></tr>\n",
                isfinite(modularity) ? modularity : 0);
    }
    fputs("</table></section>", page);
}

static void write_run(FILE *page, const report_facts *facts) {
    fputs("<div class='pair'><div>", page);
    if (graph_cells_measured(facts->options.cells)) {
        write_dropped_cells(page, facts->options.cells);
    }
    if (facts->model) {
        write_variances(page, facts->model);
    }
    if (facts->options.timings) {
        write_timings(page, facts);
    }
    if (facts->options.command) {
        fputs("<section id='command' class='panel'><h2>Command</h2><p>From the same folder and on "
              "the same device, this repeats the run.</p><pre>",
              page);
        markup_text(page, facts->options.command, COMMAND_CHARACTERS);
        fputs("</pre></section>", page);
    }
    fputs("</div>\n", page);
    if (facts->options.summary) {
        write_summary(page, facts);
    }
    fputs("</div>\n", page);
}

void write_page(FILE *page, const void *subject) {
    const report_facts *facts = subject;
    const char *const *warnings = facts->options.warnings;
    write_heading(page, facts);
    if (facts->rows > 0) {
        write_layout(page, facts);
    }
    for (int at = 0; warnings && at < MOST_ITEMS && warnings[at]; at++) {
        fputs("<p class='warning'>", page);
        markup_text(page, warnings[at], VALUE_CHARACTERS);
        fputs("</p>\n", page);
    }
    if (facts->rows > 0) {
        write_communities(page, facts);
    }
    if (facts->cards < facts->shown) {
        write_smaller(page, facts);
    }
    write_run(page, facts);
    fputs("</body></html>\n", page);
}
