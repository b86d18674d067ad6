/* The report's page: its style, its headline figures, and its sections in order. */
#include "cli/paths.h"
#include "graphtool/report/report_facts.h"

#include <math.h>
#include <stdlib.h>

enum {
    TITLE_BYTES = 200,
    VALUE_BYTES = 600,
    COMMAND_BYTES = 1 << 15,
    MOST_ITEMS = 40 /* of a list in the summary */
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

double note_seconds(json_t *timings, const char *step, double began) {
    double now = seconds_now();
    summary_real(timings, step, now - began);
    return now;
}

static void write_figure(FILE *page, const json_t *summary, const char *key, const char *name) {
    const json_t *value = json_object_get(summary, key);
    if (!json_is_number(value)) {
        return;
    }
    fprintf(page, "<div><dt>%s</dt><dd>", name);
    if (json_is_integer(value)) {
        html_count(page, json_integer_value(value));
    } else {
        fprintf(page, "%.3f", json_real_value(value));
    }
    fputs("</dd></div>", page);
}

static void write_header(FILE *page, const json_t *summary, const report_facts *facts) {
    const report_subject *subject = facts->subject;
    const char *input = shown_input(subject->input);
    fprintf(page, "%s<title>Communities of ", HEAD);
    html_text(page, input, TITLE_BYTES);
    fprintf(page, "</title>\n<style>%s%s", PAGE_STYLE, FIGURE_STYLE);
    html_colours(page, facts->shown);
    fputs("</style></head><body>\n<h1>Communities of <bdi>", page);
    html_text(page, input, TITLE_BYTES);
    fprintf(page, "</bdi></h1><p>Found by %s's method at resolution %g, with graphtool %s.</p>\n",
            subject->method, graph_partition_resolution(subject->communities), graph_version());
    fputs("<dl class='figures'>", page);
    write_figure(page, summary, "communities", "Communities");
    write_figure(page, summary, "vertices", subject->features ? "Rows" : "Vertices");
    write_figure(page, summary, "cols", "Columns");
    write_figure(page, summary, "edges", "Edges");
    write_figure(page, summary, "modularity", "Modularity");
    write_figure(page, summary, "recall", "Recall of neighbours");
    fputs("</dl>\n", page);
    const json_t *warnings = json_object_get(summary, "warnings");
    for (size_t at = 0; at < json_array_size(warnings) && at < MOST_ITEMS; at++) {
        fputs("<p class='warning'>", page);
        html_text(page, json_string_value(json_array_get(warnings, at)), VALUE_BYTES);
        fputs("</p>\n", page);
    }
}

static graph_status write_scatters(job *run, FILE *page, const report_facts *facts) {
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
    TRY(draw_scatter(run, page, facts, 0, 1));
    if (facts->axes > 2) {
        TRY(draw_scatter(run, page, facts, facts->axes > 3 ? 2 : 0, facts->axes - 1));
    }
    fputs("</div></section>\n", page);
    return GRAPH_OK;
}

static void write_sizes(FILE *page, const report_facts *facts) {
    fputs("<section id='sizes'><h2>Community sizes</h2><p>The largest has ", page);
    html_share(page, (double)facts->communities[0].size / (double)facts->rows);
    fprintf(page, " of the %s.", facts->unit);
    if (facts->shown < facts->count) {
        fprintf(page, " This page shows the %d largest; the other ", facts->shown);
        html_count(page, facts->count - facts->shown);
        fputs(" have ", page);
        html_share(page, (double)(facts->rows - facts->rows_shown) / (double)facts->rows);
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
    html_share(page, sum);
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
    if (facts->subject->model) {
        write_variances(page, facts->subject->model);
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

static void write_timings(FILE *page, json_t *timings) {
    const char *step = NULL;
    json_t *value = NULL;
    double longest = 1e-9;
    double total = 0;
    json_object_foreach(timings, step, value) {
        longest = fmax(longest, json_number_value(value));
        total += json_number_value(value);
    }
    fprintf(page,
            "<section id='timings'><h2>Timings</h2><p>%.3f s, before the results were written.</p>"
            "<table class='facts'>",
            total);
    json_object_foreach(timings, step, value) {
        double seconds = json_number_value(value);
        fprintf(page,
                "<tr><th>%s</th><td class='n'>%.3f s</td><td class='time'>"
                "<div style='width:%.1f%%'></div></td></tr>\n",
                step, seconds, 100 * seconds / longest);
    }
    fputs("</table></section>\n", page);
}

static void write_scalar(FILE *page, const json_t *value) {
    if (json_is_string(value)) {
        html_text(page, json_string_value(value), VALUE_BYTES);
    } else {
        json_dumpf(value, page, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    }
}

/* One row for each of a list of resolutions. */
static void write_resolutions(FILE *page, const json_t *rows) {
    for (size_t at = 0; at < json_array_size(rows) && at < MOST_ITEMS; at++) {
        const json_t *row = json_array_get(rows, at);
        fprintf(page, "<tr><th>at resolution %g</th><td>",
                json_number_value(json_object_get(row, "resolution")));
        html_count(page, summary_get_count(row, "communities"));
        fprintf(page, " communities, modularity %.4f</td></tr>\n",
                json_number_value(json_object_get(row, "modularity")));
    }
}

static void write_run(FILE *page, json_t *summary, const report_subject *subject) {
    const char *key = NULL;
    json_t *value = NULL;
    fputs("<div class='pair'><div>", page);
    write_timings(page, subject->timings);
    fputs("<section id='command'><h2>Command</h2><p>From the same folder and on the same device, "
          "this repeats the run.</p><pre>",
          page);
    html_text(page, subject->command ? subject->command : "", COMMAND_BYTES);
    fputs("</pre></section></div>\n<section id='summary'><h2>Summary</h2><p>The settings and "
          "figures of this run.</p><table class='facts'>",
          page);
    json_object_foreach(summary, key, value) {
        if (!json_is_array(value) && !json_is_object(value)) {
            fprintf(page, "<tr><th>%s</th><td>", key);
            write_scalar(page, value);
            fputs("</td></tr>\n", page);
        }
    }
    write_resolutions(page, json_object_get(summary, "resolutions"));
    fputs("</table></section></div>\n</body></html>\n", page);
}

static graph_status write_page(job *run, FILE *page, const report_facts *facts) {
    write_header(page, run->summary, facts);
    TRY(facts->points ? write_scatters(run, page, facts) : GRAPH_OK);
    if (facts->shown > 0) {
        write_communities(page, facts);
    }
    write_run(page, run->summary, facts->subject);
    return GRAPH_OK;
}

/* The caller frees `text`. */
static graph_status spell_page(job *run, const report_facts *facts, char **text) {
    size_t size = 0;
    FILE *page = open_memstream(text, &size);
    graph_status status = page ? write_page(run, page, facts) : GRAPH_OK;
    bool failed = !page || ferror(page);
    failed = (page && fclose(page) != 0) || failed;
    return failed ? job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some") : status;
}

graph_status report_write(job *run, const report_subject *subject, const char *path) {
    report_facts facts;
    char *text = NULL;
    graph_status status = report_gather(run, subject, &facts);
    if (status == GRAPH_OK) {
        status = spell_page(run, &facts, &text);
    }
    if (status == GRAPH_OK) {
        progress_erase(&run->bar);
        status = graph_text_write(run->context, path, text);
    }
    free(text);
    report_facts_free(&facts);
    return status;
}
