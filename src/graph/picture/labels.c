/* Writes the labels of a drawing: a coloured tag for each large group, and the names of vertices.
 *
 * Labels are placed greedily, the most important first. Each takes the nearest free place inside
 * the frame, and is left out if there is none. The reader's font is not known, so each text is
 * stretched to its estimated width, which keeps it inside its box. There are two sets of labels,
 * and a narrow screen shows the one that has fewer and larger ones. */
#include "graph/picture/drawing.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_HUBS = 15, /* A large graph without labels has this many of its hubs named. */
    HUB_FACTOR = 8, /* A hub has this many times the mean degree. */
    DIRECTIONS = 12,
    TAG_RINGS = 7,
    GAP = 5
};

typedef struct label_style {
    const char *attributes;
    int tag_font;
    int name_font;
    int characters;
    int tags;
    bool has_captions;
} label_style;

static const label_style WIDE = {"class='wide'", 31, 28, CAPTION_CHARACTERS, MOST_TAGS, true};
static const label_style NARROW = {"class='narrow' display='none'", 70, 66, 14, 16, false};

/* The heights of a tag and of a name, and the space on each side of a tag's text, in ems. */
static const double TAG_HEIGHT = 1.45;
static const double NAME_HEIGHT = 1.2;
static const double PADDING = 0.42;

typedef struct box {
    double x; /* of the centre */
    double y;
    double width;
    double height;
} box;

typedef struct labelling {
    FILE *page;
    const drawing *plan;
    const label_style *style;
    int count;
    box taken[MOST_TAGS + MOST_NAMED];
} labelling;

static bool overlaps(box a, box b) {
    return 2 * fabs(a.x - b.x) < a.width + b.width && 2 * fabs(a.y - b.y) < a.height + b.height;
}

static box box_around(point at, double radius) {
    return (box){at.x, at.y, 2 * radius, 2 * radius};
}

static bool is_free(const labelling *labels, box place) {
    place.width += 2 * GAP;
    place.height += 2 * GAP;
    if (2 * fmin(place.x, DRAWING_WIDTH - place.x) < place.width ||
        2 * fmin(place.y, labels->plan->height - place.y) < place.height) {
        return false;
    }
    for (int at = 0; at < labels->count; at++) {
        if (overlaps(place, labels->taken[at])) {
            return false;
        }
    }
    return true;
}

/* The cost of what a label would hide: discs, or in a large graph the cores of groups. It is
 * counted in rings, so a tag moves one ring further from its group to save 1. */
static int cost_of_hiding(const drawing *plan, box place, int own_group) {
    int cost = 0;
    if (plan->vertices <= MOST_DISCS) {
        for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
            box disc = box_around(plan->points[vertex], disc_radius(plan, vertex));
            cost += overlaps(place, disc) ? 5 : 0;
        }
        return cost;
    }
    for (int group = 0; group < plan->group_count && group < MOST_TAGS; group++) {
        double spread = plan->groups[group].spread;
        if (!overlaps(place, box_around(plan->groups[group].centre, fmin(spread / 2, 120)))) {
            continue;
        }
        /* A tag may lie on its own group, if that is large enough to show around it. */
        bool is_large = spread * spread > 5 * place.width * place.height;
        if (group == own_group) {
            cost += is_large ? 0 : 4;
        } else {
            cost += group < COLOURS ? 2 : 1;
        }
    }
    return cost;
}

/* Moves a box to lie `distance` from a point, in one of the directions, clockwise from above. */
static box beside(box place, point at, double distance, int direction) {
    double across = sin(2 * M_PI * direction / DIRECTIONS);
    double down = -cos(2 * M_PI * direction / DIRECTIONS);
    double longer = fmax(fabs(across), fabs(down));
    place.x = at.x + across * distance + across / longer * place.width / 2;
    place.y = at.y + down * distance + down / longer * place.height / 2;
    return place;
}

static bool place_tag(labelling *labels, int group, box *place) {
    const drawing *plan = labels->plan;
    point centre = plan->groups[group].centre;
    double least = INFINITY;
    box best = *place;
    for (int at = -1; at < TAG_RINGS * DIRECTIONS; at++) {
        int ring = at < 0 ? 0 : at / DIRECTIONS + 1;
        box candidate = at < 0 ? (box){centre.x, centre.y, place->width, place->height}
                               : beside(*place, centre, 26.0 * ring, at % DIRECTIONS);
        if (ring < least && is_free(labels, candidate)) {
            double cost = ring + cost_of_hiding(plan, candidate, group);
            best = cost < least ? candidate : best;
            least = fmin(cost, least);
        }
    }
    *place = best;
    return least < INFINITY;
}

/* Prints the element for a text whose box is `width` wide, around x and y. */
static void print_text(const labelling *labels, const char *text, box place, int font,
                       const char *attributes) {
    FILE *page = labels->page;
    fprintf(page, "<text x='%.0f' y='%.0f' textLength='%.0f' lengthAdjust='spacingAndGlyphs' %s>",
            place.x, place.y + 0.35 * font, place.width, attributes);
    markup_text(labels->page, text, labels->style->characters);
    fputs("</text>", page);
}

static void print_box(FILE *page, box place, const char *attributes) {
    fprintf(page, "<rect x='%.0f' y='%.0f' width='%.0f' height='%.0f' rx='%.0f' %s/>",
            place.x - place.width / 2, place.y - place.height / 2, place.width, place.height,
            place.height / 4, attributes);
}

/* Joins a tag to its group's centre, if it lies apart from it. */
static void print_leader(FILE *page, box place, point centre) {
    double x =
        fmin(fmax(centre.x, place.x - place.width / 2 + GAP), place.x + place.width / 2 - GAP);
    double y = fmin(fmax(centre.y, place.y - place.height / 2), place.y + place.height / 2);
    if (hypot(x - centre.x, y - centre.y) > 2 * GAP) {
        fprintf(page, "<path d='M%d %dL%.0f %.0f' stroke='#39414d' stroke-width='2'/>", centre.x,
                centre.y, x, y);
    }
}

static void group_name(const drawing *plan, int group, char name[NAME_SIZE]) {
    int64_t label = plan->groups[group].label;
    const graph_table *classes = plan->classes;
    int64_t length = graph_table_class_count(classes) > 0
                         ? graph_table_class_name(classes, label, name, NAME_SIZE)
                         : graph_table_row_id(classes, label, name, NAME_SIZE);
    if (length < 0) {
        snprintf(name, NAME_SIZE, "%" PRId64, label);
    }
}

/* The width of a part of a tag with its padding, or 0 if there is no such part. */
static double part_width(const labelling *labels, const char *text) {
    const label_style *style = labels->style;
    return text ? (markup_width(text, style->characters) + 2 * PADDING) * style->tag_font : 0;
}

/* A tag has the group's label on its colour, and any caption on white. If the tag lies beside its
 * group, the label is at the nearer end. */
static void print_tag(const labelling *labels, int group, box place, const char *caption) {
    FILE *page = labels->page;
    int font = labels->style->tag_font;
    int colour = labels->plan->groups[group].colour;
    char name[NAME_SIZE];
    group_name(labels->plan, group, name);
    box label = place;
    label.width = part_width(labels, name);
    int side = labels->plan->groups[group].centre.x > place.x + place.width / 4 ? 1 : -1;
    label.x += side * (place.width - label.width) / 2;
    fprintf(page, "<g class='tag c%d'>", colour);
    print_box(page, place,
              caption ? "fill='#fff' fill-opacity='.92' stroke='currentColor' stroke-width='2'"
                      : "fill='#fff' stroke='#fff' stroke-width='6'");
    print_box(page, label, "fill='currentColor'");
    if (caption) {
        box rest = {place.x - side * label.width / 2, place.y,
                    place.width - label.width - 2 * PADDING * font, 0};
        print_text(labels, caption, rest, font, "");
    }
    char attributes[64];
    snprintf(attributes, sizeof attributes, "class='t%d' fill='currentColor'", colour);
    label.width -= 2 * PADDING * font;
    print_text(labels, name, label, font, attributes);
    fputs("</g>\n", page);
}

/* All tags are placed before any is printed, so that their leaders pass under them. */
static void print_tags(labelling *labels) {
    const drawing *plan = labels->plan;
    const label_style *style = labels->style;
    int groups[MOST_TAGS];
    const char *captions[MOST_TAGS];
    int count = 0;
    for (int group = 0; group < plan->group_count && group < style->tags; group++) {
        char name[NAME_SIZE];
        group_name(plan, group, name);
        const char *caption = style->has_captions ? plan->groups[group].caption : NULL;
        box place = {.width = part_width(labels, name) + part_width(labels, caption),
                     .height = TAG_HEIGHT * style->tag_font};
        if (place_tag(labels, group, &place)) {
            print_leader(labels->page, place, plan->groups[group].centre);
            labels->taken[count] = place;
            captions[count] = caption;
            groups[count] = group;
            labels->count = ++count;
        }
    }
    for (int at = 0; at < count; at++) {
        print_tag(labels, groups[at], labels->taken[at], captions[at]);
    }
}

/* A name touches its vertex. Only the name of a leading vertex may cover other discs. */
static void print_name(labelling *labels, int64_t vertex, bool is_leading) {
    static const int directions[DIRECTIONS] = {3, 9, 0, 6, 2, 4, 10, 8, 1, 5, 11, 7};
    const drawing *plan = labels->plan;
    int font = labels->style->name_font;
    char name[NAME_SIZE];
    drawing_vertex_name(plan, vertex, name);
    box size = {.width = markup_width(name, labels->style->characters) * font,
                .height = NAME_HEIGHT * font};
    int least = is_leading ? INT32_MAX : 1;
    bool is_placed = false;
    for (int at = 0; at < DIRECTIONS; at++) {
        box place =
            beside(size, plan->points[vertex], disc_radius(plan, vertex) + 3, directions[at]);
        int cost = is_free(labels, place) ? cost_of_hiding(plan, place, -1) : INT32_MAX;
        if (cost < least) {
            least = cost;
            labels->taken[labels->count] = place;
            is_placed = true;
        }
    }
    if (is_placed) {
        print_text(labels, name, labels->taken[labels->count++], font, "");
        fputs("\n", labels->page);
    }
}

/* The vertex that follows `last` by falling degree and then rising number, or -1. */
static int64_t next_by_degree(const drawing *plan, int64_t last) {
    const int32_t *degrees = plan->degrees;
    int64_t next = -1;
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        bool follows = last < 0 || degrees[vertex] < degrees[last] ||
                       (degrees[vertex] == degrees[last] && vertex > last);
        next = follows && (next < 0 || degrees[vertex] > degrees[next]) ? vertex : next;
    }
    return next;
}

static void print_names(labelling *labels) {
    const drawing *plan = labels->plan;
    bool names_all = names_every_vertex(plan);
    if (!names_all && plan->group_count > 0) {
        return;
    }
    double mean_degree = 0;
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        mean_degree += plan->degrees[vertex] / (double)plan->vertices;
    }
    fprintf(labels->page,
            "<g class='names' font-size='%d' stroke='#fff' stroke-width='%d' stroke-opacity='.9' "
            "stroke-linejoin='round' paint-order='stroke'>\n",
            labels->style->name_font, labels->style->name_font / (names_all ? 5 : 2));
    int64_t vertex = -1;
    for (int rank = 0; rank < (names_all ? plan->vertices : MOST_HUBS); rank++) {
        vertex = next_by_degree(plan, vertex);
        if (vertex < 0 || (!names_all && plan->degrees[vertex] <= HUB_FACTOR * mean_degree)) {
            break;
        }
        print_name(labels, vertex, !names_all || rank < plan->vertices / 10);
    }
    fputs("</g>\n", labels->page);
}

void print_labels(FILE *page, const drawing *plan) {
    const label_style *styles[] = {&WIDE, &NARROW};
    fputs("<g class='labels' font-family='Helvetica,Arial,Liberation Sans,sans-serif' "
          "text-anchor='middle' fill='#1d2430'>\n",
          page);
    for (int at = 0; at < 2; at++) {
        labelling labels = {page, plan, styles[at], .count = 0};
        fprintf(page, "<g %s font-size='%d'>\n", styles[at]->attributes, styles[at]->tag_font);
        print_tags(&labels);
        print_names(&labels);
        fputs("</g>\n", page);
    }
    fputs("</g>\n", page);
}
