/* The report's page: its style, its headline figures, and its sections in order. */
#include "graph/report/facts.h"

#include <math.h>

enum {
    TITLE_BYTES = 200,
    VALUE_BYTES = 600,
    COMMAND_BYTES = 1 << 15,
    MOST_ITEMS = 40 /* of the warnings, and of the resolutions */
};

static const char HEAD[] = "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
                           "<meta http-equiv='Content-Security-Policy' "
                           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                           "<meta name='viewport' content='width=device-width,initial-scale=1'>\n";

static const char PAGE_STYLE[] =
    "*{box-sizing:border-box}"
    "body{max-width:1180px;margin:0 auto;padding:28px 20px;background:#f4f5f7;color:#1d2430;"
    "font:15px/1.45 system-ui,sans-serif;print-color-adjust:exact}"
    "h1{margin:0;font-size:26px;overflow-wrap:anywhere}h2{margin:0;font-size:17px}"
    "p{margin:2px 0 12px;color:#5a6473;font-size:14px}"
    "section,.figures div{min-width:0;padding:16px 20px;border:1px solid #e0e3e8;border-radius:8px;"
    "background:#fff}"
    "section{margin-top:16px}"
    ".figures{display:flex;flex-wrap:wrap;gap:12px;margin:16px 0 0}"
    ".figures div{flex:1 0 140px;padding:10px 20px}"
    ".figures dt{color:#5a6473;font-size:13px}.figures dd{margin:0;font-size:24px;font-weight:600}"
    ".pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(400px,100%),1fr));"
    "column-gap:16px}"
    ".warning{margin:12px 0 0;padding:8px 14px;border-left:4px solid #e0a020;background:#fdf5e0;"
    "color:#4d3a08;overflow-wrap:anywhere}"
    "pre{margin:0;padding:12px;border-radius:6px;background:#f4f5f7;font-size:13px;"
    "white-space:pre-wrap;overflow-wrap:anywhere;user-select:all}\n"
    "table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}"
    "th,td{padding:5px 8px;border-bottom:1px solid #eceef1;text-align:left;vertical-align:baseline}"
    "th{font-weight:500;white-space:nowrap}.n{text-align:right;white-space:nowrap}"
    "thead th{position:sticky;top:0;background:#fff;color:#5a6473;box-shadow:0 1px #d0d4db}"
    ".linked{color:#5a6473}.linked,.label{white-space:nowrap}"
    ".facts td{overflow-wrap:anywhere}"
    ".facts th{width:1%;padding-right:24px;color:#5a6473}"
    ".scroll{overflow:auto}@media screen{.long{max-height:705px}}"
    "th i{display:inline-block;width:11px;height:11px;margin-right:8px;border-radius:50%;"
    "background:currentColor}"
    "td bdi{display:inline-block;margin:1px 0;padding:0 6px;border-radius:4px;background:#eef0f3;"
    "font-size:13px}"
    ".up bdi{background:#fdeadb}.down bdi{background:#e2edfa}"
    ".time{width:60%}.time div{height:10px;border-radius:2px;background:#7c8aa0}\n";

static const char FIGURE_STYLE[] =
    "svg{display:block;width:100%;max-width:700px;margin:auto;font-size:11px}"
    "text{fill:#5a6473;text-anchor:middle;dominant-baseline:central;pointer-events:none}"
    ".end{text-anchor:end}.name{fill:#1d2430;font-size:1.1em}"
    ".grid{stroke:#eceef1}.frame{fill:none;stroke:#d0d4db;stroke-width:2}"
    "rect,circle{fill:currentColor}.plain{color:#7c8aa0}"
    ".scatter{font-size:22px}.scatter .grid{stroke-width:2}"
    ".points path{fill:none;stroke:currentColor;stroke-linecap:round;stroke-opacity:.8}"
    ".points:hover g:not(:hover) path{stroke-opacity:.08}"
    ".tag,.network text{fill:#1d2430;stroke:#fff;stroke-linejoin:round;paint-order:stroke;"
    "font-weight:700}"
    ".tag{font-size:26px;stroke-width:7}"
    ".network{max-width:none}.network text{stroke-width:2.5}.network circle{stroke:#fff}"
    ".links{stroke:#8791a0;stroke-opacity:.45}\n";

static void write_count(FILE *page, const char *name, int64_t count) {
    fprintf(page, "<div><dt>%s</dt><dd>", name);
    html_count(page, count);
    fputs("</dd></div>", page);
}

static void write_real(FILE *page, const char *name, double value) {
    if (isfinite(value)) {
        fprintf(page, "<div><dt>%s</dt><dd>%.3f</dd></div>", name, value);
    }
}

static void write_title(FILE *page, const report_facts *facts) {
    const graph_report_options *options = &facts->options;
    const char *title = options->title ? options->title : "a graph";
    fprintf(page, "%s<title>Communities of ", HEAD);
    html_text(page, facts->decoder, title, TITLE_BYTES);
    fprintf(page, "</title>\n<style>%s%s", PAGE_STYLE, FIGURE_STYLE);
    html_colours(page, facts->shown);
    fputs("</style></head><body>\n<h1>Communities of <bdi>", page);
    html_text(page, facts->decoder, title, TITLE_BYTES);
    fputs("</bdi></h1><p>Found", page);
    if (options->method) {
        fputs(" by ", page);
        html_text(page, facts->decoder, options->method, TITLE_BYTES);
        fputs("'s method", page);
    }
    double resolution = graph_partition_resolution(facts->partition);
    if (!isnan(resolution)) {
        fprintf(page, " at resolution %g,", resolution);
    }
    fputs(" with ", page);
    html_text(page, facts->decoder, options->program ? options->program : "libgraph", TITLE_BYTES);
    fprintf(page, " %s.</p>\n", graph_version());
}

static void write_headlines(FILE *page, const report_facts *facts) {
    const graph_report_options *options = &facts->options;
    const graph_lists *neighbors = graph_pipeline_neighbors(options->pipeline);
    fputs("<dl class='figures'>", page);
    write_count(page, "Communities", facts->count);
    write_count(page, facts->has_features ? "Rows" : "Vertices", facts->rows);
    if (options->features) {
        write_count(page, "Columns", graph_matrix_cols(options->features));
    }
    write_count(page, "Edges", facts->edges);
    write_real(page, "Modularity", graph_partition_modularity(facts->partition));
    write_real(page, "Recall of neighbours", neighbors ? graph_lists_recall(neighbors) : NAN);
    fputs("</dl>\n", page);
    for (int at = 0; options->warnings && at < MOST_ITEMS && options->warnings[at]; at++) {
        fputs("<p class='warning'>", page);
        html_text(page, facts->decoder, options->warnings[at], VALUE_BYTES);
        fputs("</p>\n", page);
    }
}

static void write_scatters(FILE *page, const report_facts *facts) {
    fputs("<section id='scatter'><h2>The first components</h2><p>", page);
    if (facts->point_count < facts->rows) {
        fputs("A sample of ", page);
        html_count(page, facts->point_count);
        fputs(" rows", page);
    } else {
        fputs("Every row", page);
    }
    fputs(", coloured by community. Point at a community to see it alone.</p><div class='pair'>",
          page);
    draw_scatter(page, facts, 0, 1);
    if (facts->axes > 2) {
        draw_scatter(page, facts, facts->axes > 3 ? 2 : 0, facts->axes - 1);
    }
    fputs("</div></section>\n", page);
}

static void write_sizes(FILE *page, const report_facts *facts) {
    fputs("<section id='sizes'><h2>Community sizes</h2><p>The largest has ", page);
    html_percent(page, (double)facts->communities[0].size / (double)facts->rows);
    fprintf(page, " of the %s.", facts->has_features ? "rows" : "vertices");
    if (facts->shown < facts->count) {
        fprintf(page, " This page shows the %d largest; the other ", facts->shown);
        html_count(page, facts->count - facts->shown);
        fputs(" have ", page);
        html_percent(page, (double)(facts->rows - facts->rows_shown) / (double)facts->rows);
        fputs(".", page);
    }
    fputs("</p>", page);
    draw_sizes(page, facts);
    fputs("</section>\n", page);
}

static void write_variances(FILE *page, const graph_pca *model) {
    double sum = 0;
    for (int64_t at = 0; at < graph_pca_components(model); at++) {
        sum += ((const double *)graph_pca_ratios(model).data)[at];
    }
    fputs("<section id='variance'><h2>Variance explained</h2><p>The components hold ", page);
    html_percent(page, sum);
    fputs(" of the variance.</p>", page);
    draw_variances(page, model);
    fputs("</section>\n", page);
}

static void write_communities(FILE *page, const report_facts *facts) {
    bool all_linked = true;
    for (int32_t index = 0; index < facts->shown; index++) {
        all_linked = all_linked && facts->communities[index].links[0].weight > 0;
    }
    fputs("<div class='pair'>", page);
    write_sizes(page, facts);
    if (facts->model) {
        write_variances(page, facts->model);
    }
    fprintf(page,
            "</div><section id='graph'><h2>The graph of communities</h2><p>A disc's area is its "
            "community's size. Lines are each one's %d heaviest links, and a wider one weighs more."
            "%s</p>",
            LINKS_KEPT, all_linked ? "" : " Those with none stand at the bottom.");
    draw_community_graph(page, facts);
    fprintf(page,
            "</section>\n<section id='communities'><h2>%s</h2><p><em>Inside</em> is the share of "
            "a community's edge weight that stays within it.%s%s</p>",
            facts->higher ? "What sets each community apart" : "Each community",
            facts->higher ? " Columns are ranked by Welch's t against all other rows; point at one "
                            "for its means."
                          : "",
            facts->shown > UNSCROLLED_ROWS ? " The table scrolls." : "");
    write_community_table(page, facts);
    fputs("</section>\n", page);
}

static void write_timings(FILE *page, const report_facts *facts) {
    double longest = 1e-9;
    double total = 0;
    for (const graph_report_timing *one = facts->options.timings; one->step; one++) {
        longest = fmax(longest, one->seconds);
        total += one->seconds;
    }
    fprintf(page,
            "<section id='timings'><h2>Timings</h2><p>%.3f s, before the results were written.</p>"
            "<table class='facts'>",
            total);
    for (const graph_report_timing *one = facts->options.timings; one->step; one++) {
        fputs("<tr><th>", page);
        html_text(page, facts->decoder, one->step, TITLE_BYTES);
        fprintf(page,
                "</th><td class='n'>%.3f s</td><td class='time'>"
                "<div style='width:%.1f%%'></div></td></tr>\n",
                one->seconds, 100 * one->seconds / longest);
    }
    fputs("</table></section>\n", page);
}

/* The caller's entries, and then a row for each resolution if there are several. */
static void write_summary(FILE *page, const report_facts *facts) {
    fputs("<section id='summary'><h2>Summary</h2><p>The settings and figures of this run.</p>"
          "<table class='facts'>",
          page);
    for (const graph_report_entry *entry = facts->options.summary; entry->name; entry++) {
        fputs("<tr><th>", page);
        html_text(page, facts->decoder, entry->name, TITLE_BYTES);
        fputs("</th><td>", page);
        html_text(page, facts->decoder, entry->text ? entry->text : "", VALUE_BYTES);
        fputs("</td></tr>\n", page);
    }
    int64_t resolutions = graph_partition_resolution_count(facts->partition);
    for (int at = 0; resolutions > 1 && at < resolutions && at < MOST_ITEMS; at++) {
        const graph_partition *one = graph_partition_at_resolution(facts->partition, at);
        double modularity = graph_partition_modularity(one);
        fprintf(page, "<tr><th>at resolution %g</th><td>", graph_partition_resolution(one));
        html_count(page, graph_partition_count(one));
        fprintf(page, " communities, modularity %.4f</td></tr>\n",
                isfinite(modularity) ? modularity : 0);
    }
    fputs("</table></section>", page);
}

void write_page(FILE *page, const report_facts *facts) {
    write_title(page, facts);
    write_headlines(page, facts);
    if (facts->points) {
        write_scatters(page, facts);
    }
    if (facts->shown > 0) {
        write_communities(page, facts);
    }
    fputs("<div class='pair'><div>", page);
    if (facts->options.timings) {
        write_timings(page, facts);
    }
    if (facts->options.command) {
        fputs("<section id='command'><h2>Command</h2><p>From the same folder and on the same "
              "device, this repeats the run.</p><pre>",
              page);
        html_text(page, facts->decoder, facts->options.command, COMMAND_BYTES);
        fputs("</pre></section>", page);
    }
    fputs("</div>\n", page);
    if (facts->options.summary) {
        write_summary(page, facts);
    }
    fputs("</div>\n</body></html>\n", page);
}
