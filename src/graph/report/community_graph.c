/* Draws the graph of the communities. Each is a disc whose area is proportional to its size, with
 * lines for its heaviest links.
 *
 * Linked discs are placed by a force-directed layout (Fruchterman and Reingold, "Graph drawing by
 * force-directed placement", 1991), and then pushed apart where they overlap. The others stand in
 * rows below. Nothing is random, and each round takes time quadratic in the number of discs. */
#include "graph/report/facts.h"

#include <math.h>

enum {
    WIDTH = 1080,
    MARGIN = 6,
    FORCE_ROUNDS = 300,
    SPACING_ROUNDS = 100
};

static const double GOLDEN_ANGLE = 2.399963;
static const double COVERED_SHARE = 0.13; /* The discs cover about this much of the drawing. */
static const double GAP = 4;

typedef struct disc {
    double at[2];
    double radius;
    bool linked;
} disc;

typedef struct drawing {
    const report_facts *facts;
    int count;
    double extent[2]; /* the width and height of the area for the linked discs */
    double heaviest;
    disc discs[MOST_SHOWN];
} drawing;

static void size_discs(drawing *plan) {
    const community_facts *communities = plan->facts->communities;
    int linked = 0;
    for (int index = 0; index < plan->count; index++) {
        for (int at = 0; at < LINKS_KEPT && communities[index].links[at].weight > 0; at++) {
            plan->discs[index].linked = true;
            plan->heaviest = fmax(plan->heaviest, communities[index].links[at].weight);
        }
        linked += plan->discs[index].linked;
    }
    plan->extent[0] = WIDTH;
    plan->extent[1] = linked > 0 ? fmin(720, 120 + 90 * sqrt(linked)) : 0;
    double area = COVERED_SHARE * WIDTH * fmax(plan->extent[1], 120 + 30 * sqrt(plan->count));
    double scale = fmin(sqrt(area / M_PI / (double)plan->facts->rows_shown),
                        48 / sqrt((double)communities[0].size));
    for (int index = 0; index < plan->count; index++) {
        disc *one = &plan->discs[index];
        one->radius = fmax(plan->count > 60 ? 3 : 9, scale * sqrt((double)communities[index].size));
        one->at[0] = sqrt(index + 0.5) * cos(index * GOLDEN_ANGLE);
        one->at[1] = sqrt(index + 0.5) * sin(index * GOLDEN_ANGLE);
    }
}

/* Pushes two discs apart by `strength` times the vector between them. A negative one attracts. */
static void push_apart(const drawing *plan, int a, int b, double strength, double (*pushes)[2]) {
    for (int axis = 0; axis < 2; axis++) {
        double push = strength * (plan->discs[a].at[axis] - plan->discs[b].at[axis]);
        pushes[a][axis] += push;
        pushes[b][axis] -= push;
    }
}

static double distance(const drawing *plan, int a, int b) {
    double across = plan->discs[a].at[0] - plan->discs[b].at[0];
    double up = plan->discs[a].at[1] - plan->discs[b].at[1];
    return fmax(sqrt(across * across + up * up), 1e-6);
}

/* One round of the layout: all discs repel, and links attract. A pull to the centre keeps
 * disconnected parts together, and is stronger vertically because the page is wide. */
static void apply_forces(drawing *plan, double longest_move) {
    double pushes[MOST_SHOWN][2] = {{0}};
    for (int a = 0; a < plan->count; a++) {
        const community_link *links = plan->facts->communities[a].links;
        for (int b = 0; b < a && plan->discs[a].linked; b++) {
            double apart = distance(plan, a, b);
            push_apart(plan, a, b, plan->discs[b].linked / (apart * apart), pushes);
        }
        for (int at = 0; at < LINKS_KEPT && links[at].weight > 0; at++) {
            double pull = 0.4 * sqrt(links[at].weight / links[0].weight);
            push_apart(plan, a, links[at].other, -pull * sqrt(distance(plan, a, links[at].other)),
                       pushes);
        }
    }
    for (int a = 0; a < plan->count; a++) {
        double *at = plan->discs[a].at;
        double move[2] = {pushes[a][0] - 0.25 * at[0], pushes[a][1] - 0.4 * at[1]};
        double fraction = fmin(0.3, longest_move / fmax(hypot(move[0], move[1]), 1e-9));
        at[0] += fraction * move[0];
        at[1] += fraction * move[1];
    }
}

/* Scales the linked discs to fill their area. The axes' scales differ by at most a factor of 2. */
static void fit_discs(drawing *plan) {
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    double scales[2];
    for (int axis = 0; axis < 2; axis++) {
        for (int index = 0; index < plan->count; index++) {
            const disc *one = &plan->discs[index];
            low[axis] = one->linked ? fmin(low[axis], one->at[axis]) : low[axis];
            high[axis] = one->linked ? fmax(high[axis], one->at[axis]) : high[axis];
        }
        scales[axis] = (plan->extent[axis] - 2 * (plan->discs[0].radius + MARGIN)) /
                       fmax(high[axis] - low[axis], 1);
    }
    for (int axis = 0; axis < 2; axis++) {
        for (int index = 0; index < plan->count; index++) {
            double *at = &plan->discs[index].at[axis];
            *at = plan->extent[axis] / 2 +
                  (*at - (low[axis] + high[axis]) / 2) * fmin(scales[axis], 2 * scales[!axis]);
        }
    }
}

static void separate_discs(drawing *plan) {
    double pushes[MOST_SHOWN][2] = {{0}};
    for (int a = 0; a < plan->count; a++) {
        for (int b = 0; b < a && plan->discs[a].linked; b++) {
            double apart = distance(plan, a, b);
            double overlap = plan->discs[a].radius + plan->discs[b].radius + GAP - apart;
            if (overlap > 0 && plan->discs[b].linked) {
                push_apart(plan, a, b, 0.4 * overlap / apart, pushes);
            }
        }
    }
    for (int a = 0; a < plan->count; a++) {
        disc *one = &plan->discs[a];
        for (int axis = 0; axis < 2; axis++) {
            one->at[axis] = fmin(fmax(one->at[axis] + pushes[a][axis], one->radius + MARGIN),
                                 plan->extent[axis] - one->radius - MARGIN);
        }
    }
}

/* A layout that came out flat, such as a chain, needs less height than it was given. */
static void crop_linked(drawing *plan) {
    double top = plan->extent[1];
    double bottom = 0;
    for (int index = 0; index < plan->count; index++) {
        const disc *one = &plan->discs[index];
        top = one->linked ? fmin(top, one->at[1] - one->radius - MARGIN) : top;
        bottom = one->linked ? fmax(bottom, one->at[1] + one->radius + MARGIN) : bottom;
    }
    for (int index = 0; index < plan->count; index++) {
        plan->discs[index].at[1] -= top;
    }
    plan->extent[1] = bottom - top;
}

/* Puts the discs without links in rows below the others, and returns the height of the drawing. */
static double line_up_unlinked(drawing *plan) {
    double left = WIDTH;
    double top = plan->extent[1];
    double height = 0;
    for (int index = 0; index < plan->count; index++) {
        disc *one = &plan->discs[index];
        double side = 2 * one->radius + MARGIN;
        if (one->linked) {
            continue;
        }
        if (left + side > WIDTH) {
            left = 0;
            top += height;
            height = side;
        }
        one->at[0] = left + side / 2;
        one->at[1] = top + height / 2;
        left += side;
    }
    return top + height;
}

static bool links_to(const community_facts *community, int other) {
    bool found = false;
    for (int at = 0; at < LINKS_KEPT && community->links[at].weight > 0; at++) {
        found = found || community->links[at].other == other;
    }
    return found;
}

static void draw_links(FILE *page, const drawing *plan) {
    const community_facts *communities = plan->facts->communities;
    double widest = plan->count > 60 ? 4 : 10;
    fputs("<g class='links'>", page);
    for (int index = 0; index < plan->count; index++) {
        const community_link *links = communities[index].links;
        for (int at = 0; at < LINKS_KEPT && links[at].weight > 0; at++) {
            const double *from = plan->discs[index].at;
            const double *to = plan->discs[links[at].other].at;
            if (index < links[at].other || !links_to(&communities[links[at].other], index)) {
                fprintf(page, "<path d='M%.0f %.0fL%.0f %.0f' stroke-width='%.1f'/>", from[0],
                        from[1], to[0], to[1],
                        0.3 + widest * sqrt(links[at].weight / plan->heaviest));
            }
        }
    }
    fputs("</g>\n", page);
}

void draw_community_graph(FILE *page, const report_facts *facts) {
    drawing plan = {facts, .count = facts->shown};
    size_discs(&plan);
    if (plan.heaviest > 0) {
        for (int round = FORCE_ROUNDS; round > 0; round--) {
            apply_forces(&plan, 0.2 * sqrt(plan.count) * round / FORCE_ROUNDS);
        }
        fit_discs(&plan);
        for (int round = 0; round < SPACING_ROUNDS; round++) {
            separate_discs(&plan);
        }
        crop_linked(&plan);
    }
    fprintf(page,
            "<svg class='network' viewBox='0 0 %d %.0f' role='img' aria-label='Graph of the "
            "communities'>",
            WIDTH, line_up_unlinked(&plan));
    draw_links(page, &plan);
    for (int index = 0; index < plan.count; index++) {
        const disc *one = &plan.discs[index];
        open_community_group(page, facts, index);
        fprintf(page, "<circle cx='%.0f' cy='%.0f' r='%.1f'/>", one->at[0], one->at[1],
                one->radius);
        if (one->radius >= (index < 100 ? 7.5 : 9)) {
            fprintf(page, "<text x='%.0f' y='%.0f' font-size='%.0f'>%d</text>", one->at[0],
                    one->at[1], fmin(18, fmax(9, one->radius * 0.75)), index);
        }
        fputs("</g>\n", page);
    }
    fputs("</svg>\n", page);
}
