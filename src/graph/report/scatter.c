/* The report's scatter plot of two principal components. To keep the page small, coordinates are
 * whole numbers of half pixels, and each point is a stroke of no length with round ends. */
#include "graph/report/facts.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 1080,
    HEIGHT = 900,
    LEFT = 110,
    RIGHT = WIDTH - 10,
    TOP = 10,
    BOTTOM = HEIGHT - 90,
    MOST_LABELS = 40,
    LABEL_WIDTH = 44,
    LABEL_HEIGHT = 32
};

typedef struct scatter_axis {
    int index;
    double low;
    double high;
    double from; /* the coordinates at which `low` and `high` are drawn */
    double to;
} scatter_axis;

static int by_rising_value(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

static void sort_values(const scatter_point *points, int64_t count, int axis, float *values) {
    for (int64_t at = 0; at < count; at++) {
        values[at] = points[at].at[axis];
    }
    qsort(values, (size_t)count, sizeof *values, by_rising_value);
}

/* Chooses the range of an axis. Outliers are left out of it, so that they do not squeeze the other
 * points together; they are drawn on the frame. */
static void fit_axis(const report_facts *facts, scatter_axis *axis) {
    float *values = facts->sorted;
    int64_t last = facts->point_count - 1;
    sort_values(facts->points, facts->point_count, axis->index, values);
    double low = values[last / 500];
    double high = values[last - last / 500];
    double reach = high > low ? (high - low) / 2 : INFINITY;
    low = fmax(values[0], low - reach);
    high = fmin(values[last], high + reach);
    double margin = high > low ? (high - low) * 0.04 : fmax(fabs(low), 1);
    axis->low = low - margin;
    axis->high = high + margin;
}

static int place(const scatter_axis *axis, double value) {
    double fraction = fmin(fmax((value - axis->low) / (axis->high - axis->low), 0), 1);
    return (int)lround(axis->from + fraction * (axis->to - axis->from));
}

static void draw_axis(FILE *page, const report_facts *facts, const scatter_axis *axis,
                      bool upright) {
    if (axis->index >= facts->axes) {
        return;
    }
    double step = tick_step(axis->high - axis->low, 6);
    for (int64_t tick = llround(ceil(axis->low / step)); (double)tick * step <= axis->high;
         tick++) {
        double value = (double)tick * step;
        int at = place(axis, value);
        if (upright) {
            fprintf(page, "<path class='grid' d='M%d %dH%d'/><text class='end' x='%d' y='%d'>",
                    LEFT, at, RIGHT, LEFT - 12, at);
        } else {
            fprintf(page, "<path class='grid' d='M%d %dV%d'/><text x='%d' y='%d'>", at, TOP, BOTTOM,
                    at, BOTTOM + 24);
        }
        fprintf(page, "%g</text>", value);
    }
    fprintf(page, "<text class='name' transform='translate(%d %d)rotate(%d)'>Component %d (",
            upright ? 16 : (LEFT + RIGHT) / 2, upright ? (TOP + BOTTOM) / 2 : HEIGHT - 22,
            upright ? -90 : 0, axis->index + 1);
    html_percent(page, ((const double *)graph_pca_ratios(facts->model).data)[axis->index]);
    fputs(")</text>\n", page);
}

static int64_t community_end(const report_facts *facts, int64_t first) {
    int64_t end = first;
    while (end < facts->point_count &&
           facts->points[end].community == facts->points[first].community) {
        end++;
    }
    return end;
}

static void draw_points(FILE *page, const report_facts *facts, const scatter_axis *axes,
                        int64_t first) {
    open_community_group(page, facts, facts->points[first].community);
    fputs("<path d='", page);
    for (int64_t at = first, end = community_end(facts, first); at < end; at++) {
        const float *scores = facts->points[at].at;
        fprintf(page, "M%d %dh0", place(&axes[0], scores[axes[0].index]),
                place(&axes[1], scores[axes[1].index]));
    }
    fputs("'/></g>\n", page);
}

/* Draws the grey points of the communities that are not shown first, and then the communities from
 * the largest, so that small ones lie on top. */
static void draw_all_points(FILE *page, const report_facts *facts, const scatter_axis *axes) {
    int64_t grey = 0;
    while (grey < facts->point_count && facts->points[grey].community < facts->shown) {
        grey++;
    }
    fprintf(page, "<g class='points' stroke-width='%.1f'>",
            fmin(14, fmax(4.5, 300 / sqrt((double)facts->point_count))));
    if (grey < facts->point_count) {
        draw_points(page, facts, axes, grey);
    }
    for (int64_t first = 0; first < grey; first = community_end(facts, first)) {
        draw_points(page, facts, axes, first);
    }
    fputs("</g>", page);
}

/* Writes the numbers of the largest communities at their medians. A number is left out if it would
 * overlap a larger community's. */
static void draw_labels(FILE *page, const report_facts *facts, const scatter_axis *axes) {
    int spots[MOST_LABELS][2];
    int count = 0;
    int64_t first = 0;
    for (int32_t community = 0; community < facts->shown && community < MOST_LABELS; community++) {
        int64_t points = community_end(facts, first) - first;
        for (int side = 0; side < 2; side++) {
            sort_values(facts->points + first, points, axes[side].index, facts->sorted);
            spots[count][side] = place(&axes[side], facts->sorted[points / 2]);
        }
        first += points;
        bool clear = true;
        for (int other = 0; other < count; other++) {
            clear = clear && (abs(spots[other][0] - spots[count][0]) >= LABEL_WIDTH ||
                              abs(spots[other][1] - spots[count][1]) >= LABEL_HEIGHT);
        }
        if (clear) {
            fprintf(page, "<text class='tag' x='%d' y='%d'>%d</text>", spots[count][0],
                    spots[count][1], community);
            count++;
        }
    }
}

void draw_scatter(FILE *page, const report_facts *facts, int across, int up) {
    scatter_axis axes[2] = {{across, .from = LEFT, .to = RIGHT}, {up, .from = BOTTOM, .to = TOP}};
    fprintf(page,
            "<svg class='scatter' viewBox='0 0 %d %d' role='img' aria-label='Scatter of the rows, "
            "by community'>",
            WIDTH, HEIGHT);
    for (int side = 0; side < 2; side++) {
        fit_axis(facts, &axes[side]);
        draw_axis(page, facts, &axes[side], side == 1);
    }
    fprintf(page, "<path class='frame' d='M%d %dH%dV%dH%dz'/>", LEFT, TOP, RIGHT, BOTTOM, LEFT);
    draw_all_points(page, facts, axes);
    draw_labels(page, facts, axes);
    fputs("</svg>\n", page);
}
