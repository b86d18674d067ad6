/* The report's bar charts: the communities' sizes, and the variance that components explain. */
#include "graph/report/facts.h"

#include <math.h>

enum {
    WIDTH = 540,
    HEIGHT = 260,
    LEFT = 64,
    RIGHT = WIDTH - 10,
    TOP = 12,
    BOTTOM = HEIGHT - 44,
    MOST_COMPONENTS = 200,
    WIDEST_PITCH = 110
};

/* Sizes that span more than this factor get a logarithmic scale. */
static const double WIDEST_LINEAR_SPAN = 100;

typedef struct bar_chart {
    const char *across; /* the axes' names */
    const char *up;
    int bars;
    int first_number;
    double top;
    bool logarithmic;
    bool percent;
} bar_chart;

double tick_step(double range, int parts) {
    double power = pow(10, floor(log10(range / parts)));
    double ratio = range / parts / power;
    if (ratio > 3.5) {
        return power * (ratio > 7.5 ? 10 : 5);
    }
    return power * (ratio > 1.5 ? 2 : 1);
}

/* The y coordinate of a value. A logarithmic scale starts at 0.5, so that 1 has a bar. */
static double level_of(const bar_chart *chart, double value) {
    double fraction =
        chart->logarithmic ? log(2 * value) / log(2 * chart->top) : value / chart->top;
    return BOTTOM - fraction * (BOTTOM - TOP);
}

/* The distance from one bar to the next. */
static double bar_pitch(const bar_chart *chart) {
    return fmin(WIDEST_PITCH, (double)(RIGHT - LEFT) / chart->bars);
}

static double centre_of(const bar_chart *chart, int bar) {
    return (LEFT + RIGHT) / 2.0 + (bar + 0.5 - chart->bars / 2.0) * bar_pitch(chart);
}

static void draw_level(FILE *page, const bar_chart *chart, double value) {
    double level = level_of(chart, value);
    fprintf(page, "<path class='grid' d='M%d %.1fH%d'/><text class='end' x='%d' y='%.1f'>", LEFT,
            level, RIGHT, LEFT - 6, level);
    if (chart->percent) {
        fprintf(page, "%g%%", 100 * value);
    } else if (value >= 1e5) {
        fprintf(page, value >= 1e6 ? "%gM" : "%gk", value / (value >= 1e6 ? 1e6 : 1e3));
    } else {
        html_count(page, llround(value));
    }
    fputs("</text>", page);
}

/* Opens the SVG and draws the axes. It also rounds a linear chart's `top` up to a tick. */
static void open_chart(FILE *page, bar_chart *chart) {
    fprintf(page, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s by %s'>", WIDTH, HEIGHT,
            chart->up, chart->across);
    double step = fmax(tick_step(chart->top, 5), chart->percent ? 0 : 1);
    int ticks = (int)(chart->logarithmic ? log10(chart->top) : ceil(chart->top / step - 1e-9));
    chart->top = chart->logarithmic ? chart->top : ticks * step;
    for (int tick = 0; tick <= ticks; tick++) {
        draw_level(page, chart, chart->logarithmic ? pow(10, tick) : tick * step);
    }
    int every = chart->bars <= 16 ? 1 : (int)tick_step(chart->bars, 8);
    for (int bar = 0; bar < chart->bars; bar++) {
        if (bar == 0 || (bar + chart->first_number) % every == 0) {
            fprintf(page, "<text x='%.1f' y='%d'>%d</text>", centre_of(chart, bar), BOTTOM + 12,
                    bar + chart->first_number);
        }
    }
    fprintf(page,
            "<text class='name' x='%d' y='%d'>%s</text>"
            "<text class='name' transform='translate(8 %d)rotate(-90)'>%s%s</text>\n",
            (LEFT + RIGHT) / 2, HEIGHT - 10, chart->across, (TOP + BOTTOM) / 2, chart->up,
            chart->logarithmic ? " (log scale)" : "");
}

static void draw_bar(FILE *page, const bar_chart *chart, int bar, double value) {
    double width = bar_pitch(chart) * (bar_pitch(chart) > 4 ? 0.8 : 1);
    double level = level_of(chart, value);
    fprintf(page, "<rect x='%.2f' y='%.1f' width='%.2f' height='%.1f'/>",
            centre_of(chart, bar) - width / 2, level, width, BOTTOM - level);
}

void open_community_group(FILE *page, const report_facts *facts, int32_t community) {
    fprintf(page, "<g class='c%d'><title>", community);
    if (community < facts->shown) {
        fprintf(page, "Community %d, size ", community);
        html_count(page, facts->communities[community].size);
    } else {
        fputs("Smaller communities", page);
    }
    fputs("</title>", page);
}

void draw_sizes(FILE *page, const report_facts *facts) {
    double largest = (double)facts->communities[0].size;
    int64_t half = facts->shown / 2;
    double middle = (double)facts->communities[half].size;
    bar_chart chart = {"Community", "Size", facts->shown, .top = largest,
                       .logarithmic = largest > WIDEST_LINEAR_SPAN * middle};
    open_chart(page, &chart);
    for (int32_t community = 0; community < facts->shown; community++) {
        open_community_group(page, facts, community);
        draw_bar(page, &chart, community, (double)facts->communities[community].size);
        fputs("</g>", page);
    }
    fputs("</svg>\n", page);
}

void draw_variances(FILE *page, const graph_pca *model) {
    const double *ratios = graph_pca_ratios(model).data;
    int64_t count = graph_pca_components(model);
    bar_chart chart = {"Component",
                       "Share of the variance",
                       count < MOST_COMPONENTS ? (int)count : MOST_COMPONENTS,
                       .first_number = 1,
                       .top = fmax(ratios[0], 1e-9),
                       .percent = true};
    open_chart(page, &chart);
    double sum = 0;
    for (int bar = 0; bar < chart.bars; bar++) {
        sum += ratios[bar];
        fprintf(page, "<g class='plain'><title>Component %d: ", bar + 1);
        html_percent(page, ratios[bar]);
        fputs(", and ", page);
        html_percent(page, sum);
        fputs(" so far</title>", page);
        draw_bar(page, &chart, bar, ratios[bar]);
        fputs("</g>", page);
    }
    fputs("</svg>\n", page);
}
