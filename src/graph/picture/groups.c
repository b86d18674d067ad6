/* Finds the largest groups of a drawing, and gives each a colour and a centre for its label.
 *
 * Both come from a coarse map that counts each group's vertices in each square. From the largest
 * on, each group takes the colour that is rarest around it, and the twelve largest all get
 * different ones. */
#include "graph/picture/drawing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SQUARE = 50,
    SIDE = DRAWING_WIDTH / SQUARE,
    SQUARES = SIDE * SIDE,
    FEW_GROUPS = 6,     /* This many take the first colours, which differ most. */
    STRONG_COLOURS = 9, /* The others are pale, and are not for the largest groups. */
    COLOUR_REACH = 8,   /* A group avoids the colours that lie within this many squares. */
    CENTRE_REACH = 2    /* A group's density is smoothed over this many squares. */
};

/* A neighbour of a similar hue counts as this part of one of the same colour. */
static const double SIMILAR_HUE = 0.1;

typedef struct group_maps {
    float counts[MOST_GROUPS][SQUARES];
    float coloured[COLOURS][SQUARES]; /* how strongly each colour shows in each square */
} group_maps;

static int by_rising_value(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Of groups of one size, the earlier stays ahead. */
static void keep_if_large(drawing *plan, drawn_group group) {
    int at = plan->group_count;
    while (at > 0 && plan->groups[at - 1].size < group.size) {
        at--;
    }
    if (at < MOST_GROUPS) {
        plan->group_count += plan->group_count < MOST_GROUPS;
        memmove(&plan->groups[at + 1], &plan->groups[at],
                (size_t)(plan->group_count - 1 - at) * sizeof group);
        plan->groups[at] = group;
    }
}

static graph_status rank_labels(scope *scratch, const int64_t *labels, drawing *plan) {
    int64_t *sorted = NULL;
    TRY(NEW_HOST(scratch, &sorted, plan->vertices));
    memcpy(sorted, labels, (size_t)plan->vertices * sizeof *sorted);
    qsort(sorted, (size_t)plan->vertices, sizeof *sorted, by_rising_value);
    for (int64_t first = 0, end = 1; end <= plan->vertices; end++) {
        if (end == plan->vertices || sorted[end] != sorted[first]) {
            if (sorted[first] >= 0) {
                keep_if_large(plan, (drawn_group){.label = sorted[first], .size = end - first});
            }
            first = end;
        }
    }
    /* Among more groups than colours, lone vertices would only add noise. */
    bool are_many = plan->group_count > COLOURS && plan->groups[0].size > 1;
    while (are_many && plan->groups[plan->group_count - 1].size == 1) {
        plan->group_count--;
    }
    return GRAPH_OK;
}

static void assign_vertices(const int64_t *labels, drawing *plan) {
    int64_t by_label[MOST_GROUPS][2];
    for (int group = 0; group < plan->group_count; group++) {
        by_label[group][0] = plan->groups[group].label;
        by_label[group][1] = group;
    }
    size_t count = (size_t)plan->group_count;
    qsort(by_label, count, sizeof *by_label, by_rising_value);
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        const int64_t *found =
            bsearch(&labels[vertex], by_label, count, sizeof *by_label, by_rising_value);
        plan->group_of[vertex] = (int16_t)(found ? found[1] : -1);
    }
}

static int square_of(point at) {
    return at.y / SQUARE * SIDE + at.x / SQUARE;
}

/* Sums a map around a square, with weights that fall with the distance. */
static double sum_around(const float *map, int square, int reach) {
    double sum = 0;
    for (int down = -reach; down <= reach; down++) {
        for (int across = -reach; across <= reach; across++) {
            int x = square % SIDE + across;
            int y = square / SIDE + down;
            if (x >= 0 && x < SIDE && y >= 0 && y < SIDE) {
                sum += map[y * SIDE + x] / (2.0 + across * across + down * down);
            }
        }
    }
    return sum;
}

/* How strongly a colour shows around a group. */
static double presence(const group_maps *maps, int group, int colour) {
    double sum = 0;
    for (int square = 0; square < SQUARES; square++) {
        double count = maps->counts[group][square];
        sum += count > 0 ? count * sum_around(maps->coloured[colour], square, COLOUR_REACH) : 0;
    }
    return sum;
}

static int rarest_colour(const group_maps *maps, const drawing *plan, int group) {
    double costs[COLOURS] = {0};
    for (int colour = 0; colour < COLOURS; colour++) {
        double nearby = presence(maps, group, colour);
        for (int other = 0; other < COLOURS; other++) {
            bool is_similar = PALETTE[other].hue == PALETTE[colour].hue;
            costs[other] += other == colour ? nearby : is_similar ? SIMILAR_HUE * nearby : 0;
        }
    }
    for (int pale = STRONG_COLOURS; group < STRONG_COLOURS && pale < COLOURS; pale++) {
        costs[pale] = INFINITY;
    }
    for (int earlier = 0; group < COLOURS && earlier < group; earlier++) {
        costs[plan->groups[earlier].colour] = INFINITY;
    }
    /* Starting at another colour for each group spreads the ties. */
    int rarest = group % COLOURS;
    for (int step = 1; step < COLOURS; step++) {
        int colour = (group + step) % COLOURS;
        rarest = costs[colour] < costs[rarest] ? colour : rarest;
    }
    return rarest;
}

static void choose_colours(group_maps *maps, drawing *plan) {
    for (int group = 0; group < plan->group_count; group++) {
        int colour = plan->group_count <= FEW_GROUPS ? group : rarest_colour(maps, plan, group);
        plan->groups[group].colour = colour;
        for (int square = 0; square < SQUARES; square++) {
            maps->coloured[colour][square] += sqrtf(maps->counts[group][square]);
        }
    }
}

/* Sets a group's spread, and gives the mean of its vertices around its densest square. */
static point find_peak(const float *counts, int least_reach, drawn_group *group) {
    int peak = 0;
    double highest = 0;
    double squares = 0;
    for (int square = 0; square < SQUARES; square++) {
        double density = counts[square] > 0 ? sum_around(counts, square, CENTRE_REACH) : 0;
        squares += (double)counts[square] * counts[square];
        if (density > highest) {
            highest = density;
            peak = square;
        }
    }
    group->spread = (int)(SQUARE * (double)group->size / sqrt(squares));
    double reach = fmax(group->spread, least_reach) / SQUARE;
    double sums[3] = {0};
    for (int square = 0; square < SQUARES; square++) {
        int x = square % SIDE;
        int y = square / SIDE;
        int down = y - peak / SIDE;
        double count = hypot(x - peak % SIDE, down) <= reach ? counts[square] : 0;
        sums[0] += count * (x + 0.5) * SQUARE;
        sums[1] += count * (y + 0.5) * SQUARE;
        sums[2] += count;
    }
    return (point){(int16_t)(sums[0] / sums[2]), (int16_t)(sums[1] / sums[2])};
}

static void choose_centres(const group_maps *maps, drawing *plan) {
    /* The members of a small graph's groups lie far apart. */
    int least_reach = plan->vertices <= MOST_NAMED ? DRAWING_WIDTH / 3 : 4 * SQUARE;
    point peaks[MOST_GROUPS];
    int nearest[MOST_GROUPS];
    for (int group = 0; group < plan->group_count; group++) {
        peaks[group] = find_peak(maps->counts[group], least_reach, &plan->groups[group]);
        nearest[group] = INT32_MAX;
    }
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        int group = plan->group_of[vertex];
        if (group < 0 || group >= plan->group_count) {
            continue;
        }
        int across = plan->points[vertex].x - peaks[group].x;
        int down = plan->points[vertex].y - peaks[group].y;
        if (across * across + down * down < nearest[group]) {
            nearest[group] = across * across + down * down;
            plan->groups[group].centre = plan->points[vertex];
        }
    }
}

static graph_status group_vertices(scope *scratch, const graph_array *given, drawing *plan) {
    int64_t *labels = NULL;
    group_maps *maps = NULL;
    TRY(fetch_array(scratch, given, GRAPH_INT64, &labels));
    TRY(rank_labels(scratch, labels, plan));
    assign_vertices(labels, plan);
    TRY(NEW_HOST(scratch, &maps, 1));
    memset(maps, 0, sizeof *maps);
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        if (plan->group_of[vertex] >= 0) {
            maps->counts[plan->group_of[vertex]][square_of(plan->points[vertex])]++;
        }
    }
    choose_colours(maps, plan);
    choose_centres(maps, plan);
    return GRAPH_OK;
}

graph_status find_groups(scope *keep, const graph_array *labels, drawing *plan) {
    TRY(NEW_HOST(keep, &plan->group_of, plan->vertices));
    if (!labels) {
        /* All vertices have the first colour, and no label is written. */
        memset(plan->group_of, 0, (size_t)plan->vertices * sizeof *plan->group_of);
        return GRAPH_OK;
    }
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, group_vertices(&scratch, labels, plan));
}
