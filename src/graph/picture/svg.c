/* Prints a drawing as SVG. To keep it small, a dot is a stroke of no length with round ends, and
 * each stroke is given relative to the one before it. */
#include "graph/picture/drawing.h"

#include <math.h>
#include <stdlib.h>

enum {
    TOOLTIP_CHARACTERS = 60,
    PATH_STROKES = 2000 /* Longer paths are cut, since XML parsers limit an attribute's length. */
};

/* Any two of these are at least 0.1 apart in the Oklab colour space, also under protanopia,
 * deuteranopia and tritanopia as Machado, Oliveira and Fernandes (2009) simulate them. */
const palette_colour PALETTE[] = {
    {"066e98", 'b', true},        {"eb9c04", 'y', false}, {"089e72", 'g', true},
    {"a2395c", 'p', true},        {"4db1ff", 'b', false}, {"7a26da", 'p', true},
    {"e9580c", 'y', true},        {"015c16", 'g', true},  {"332288", 'b', true},
    {"b292b9", 'p', false},       {"dfd62f", 'y', false}, {"99dfda", 'g', false},
    [GREY] = {"9aa1ab", 0, false}};

static void print_style(FILE *page) {
    fputs("<style>", page);
    for (int colour = 0; colour <= GREY; colour++) {
        fprintf(page, ".c%d{color:#%s}.t%d{color:#%s}", colour, PALETTE[colour].fill, colour,
                PALETTE[colour].is_dark ? "fff" : "111");
    }
    fputs(".labels text{unicode-bidi:plaintext;white-space:pre}"
          "@media(max-width:600px){.wide{display:none}.narrow{display:inline}}</style>\n",
          page);
}

/* A minus sign also separates two numbers. */
static void print_step(FILE *page, char command, point from, point to) {
    fprintf(page, "%c%d%s%d", command, to.x - from.x, to.y < from.y ? "" : " ", to.y - from.y);
}

static void open_path(FILE *page, const drawing *plan, const stroke_list *list,
                      const stroke *first) {
    fprintf(page, "<path class='c%d' stroke='currentColor'", first->colour);
    if (list == &plan->dots) {
        fprintf(page, " stroke-opacity='%.2f'",
                list->opacity * (first->layer + 1.5) / (DOT_LEVELS + 0.5));
    } else if (plan->edges_weighted) {
        fprintf(page, " stroke-width='%.1f'", list->width * fmax(first->layer, 1.5) / 2);
    }
    fputs(" d='", page);
}

static void print_strokes(FILE *page, const drawing *plan, const stroke_list *list,
                          const char *name) {
    fprintf(page,
            "<g class='%s' fill='none' stroke-linecap='round' stroke-width='%.1f' "
            "stroke-opacity='%.2f'>\n",
            name, list->width, list->opacity);
    for (int64_t at = 0; at < list->count;) {
        const stroke *first = &list->items[at];
        open_path(page, plan, list, first);
        point pen = {0};
        for (const stroke *one = first; at < list->count && one < first + PATH_STROKES &&
                                        one->layer == first->layer && one->colour == first->colour;
             one++, at++) {
            print_step(page, 'm', pen, one->from);
            if (one->to.y == one->from.y) {
                fprintf(page, "h%d", one->to.x - one->from.x);
            } else {
                print_step(page, 'l', one->from, one->to);
            }
            pen = one->to;
        }
        fputs("'/>\n", page);
    }
    fputs("</g>\n", page);
}

/* A disc's area grows with its vertex's degree. */
double disc_radius(const drawing *plan, int64_t vertex) {
    if (plan->vertices > MOST_DISCS) {
        return plan->dots.width / 2;
    }
    double least = fmin(16, fmax(7, 90 / sqrt((double)plan->vertices)));
    double share = plan->degrees[vertex] / fmax(plan->highest_degree, 12);
    return least * (plan->highest_degree > 0 ? sqrt(0.8 + 4.2 * share) : 1.3);
}

static void print_discs(FILE *page, const drawing *plan) {
    fputs("<g class='discs' stroke='#fff' stroke-width='2'>\n", page);
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        char name[NAME_SIZE];
        drawing_vertex_name(plan, vertex, name);
        fprintf(page, "<circle class='c%d' fill='currentColor' cx='%d' cy='%d' r='%.0f'><title>",
                colour_of(plan, vertex), plan->points[vertex].x, plan->points[vertex].y,
                disc_radius(plan, vertex));
        markup_text(page, name, TOOLTIP_CHARACTERS);
        fputs("</title></circle>\n", page);
    }
    fputs("</g>\n", page);
}

void drawing_print(FILE *page, const drawing *plan) {
    fprintf(page,
            "<svg xmlns='http://www.w3.org/2000/svg' class='picture' viewBox='0 0 %d %d' "
            "role='img' aria-label='Layout of the graph'>\n",
            DRAWING_WIDTH, plan->height);
    if (plan->title) {
        fputs("<title>", page);
        markup_text(page, plan->title, NAME_SIZE);
        fputs("</title>\n", page);
    }
    print_style(page);
    fprintf(page, "<rect width='%d' height='%d' fill='#fff'/>\n", DRAWING_WIDTH, plan->height);
    print_strokes(page, plan, &plan->edges, "edges");
    if (plan->vertices <= MOST_DISCS) {
        print_discs(page, plan);
    } else {
        print_strokes(page, plan, &plan->dots, "dots");
    }
    print_labels(page, plan);
    fputs("</svg>\n", page);
}
