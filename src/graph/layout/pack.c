/* Puts a layout's components side by side, in linear time. Each was laid out alone, and came out
 * about as wide as any other. So each is shrunk until its vertices are about as dense as those of
 * the largest. Their boxes then go in strips around the largest, in the plane of the first two
 * axes, each on the side that keeps the whole nearest to a square. */
#include "graph/layout/layout.h"

#include <math.h>

typedef struct box {
    double middle[MOST_DIMENSIONS]; /* of the component as it was laid out */
    double scale;
    double sides[2];  /* after scaling, with a margin */
    double centre[2]; /* where the middle goes */
} box;

/* Sets the box's middle and its sides, before scaling. */
static void measure(const placed_components *components, int64_t component, box *out) {
    int floats = position_floats(components->dimensions);
    const int64_t *start = &components->starts[component];
    for (int axis = 0; axis < components->dimensions; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (int64_t vertex = start[0]; vertex < start[1]; vertex++) {
            float value = components->positions[vertex * floats + axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        out->middle[axis] = ((double)low + high) / 2;
        if (axis < 2) {
            out->sides[axis] = (double)high - low;
        }
    }
}

static double longer_side(const box *own) {
    return own->sides[0] > own->sides[1] ? own->sides[0] : own->sides[1];
}

static double size_of(const placed_components *components, int64_t component) {
    return (double)(components->starts[component + 1] - components->starts[component]);
}

/* A component's width goes with the square root of its size. The largest component seldom fills its
 * box, whereas small ones do, so the smallest are shrunk by up to half again. */
static void scale_boxes(const placed_components *components, box *boxes) {
    const double margin = 0.1; /* of a box's longer side */
    double widest = fmax(longer_side(&boxes[0]), 1);
    double spacing = widest / sqrt(size_of(components, 0)) / 2; /* between isolated vertices */
    for (int64_t component = 0; component < components->count; component++) {
        box *own = &boxes[component];
        double share = sqrt(size_of(components, component) / size_of(components, 0));
        double wanted = widest * share * (1 + share) / 2;
        own->scale = longer_side(own) > wanted ? wanted / longer_side(own) : 1;
        double added = margin * longer_side(own) * own->scale + spacing;
        own->sides[0] = own->sides[0] * own->scale + added;
        own->sides[1] = own->sides[1] * own->scale + added;
    }
}

/* The rectangle around the boxes that have their places. */
typedef struct rectangle {
    double low[2];
    double high[2];
} rectangle;

/* Adds a strip of one or more boxes from `first`, and returns the box after its last. */
static int64_t add_strip(rectangle *filled, box *boxes, int64_t first, int64_t count) {
    int across = filled->high[0] - filled->low[0] > filled->high[1] - filled->low[1];
    int along = 1 - across;
    double room = filled->high[along] - filled->low[along];
    double length = 0;
    double thickness = 0;
    int64_t end = first;
    do {
        length += boxes[end].sides[along];
        thickness = fmax(thickness, boxes[end].sides[across]);
        end++;
    } while (end < count && length + boxes[end].sides[along] <= room);

    bool above = filled->high[across] <= -filled->low[across];
    double *edge = above ? &filled->high[across] : &filled->low[across];
    double outward = above ? thickness : -thickness;
    double reached = (filled->low[along] + filled->high[along] - length) / 2;
    filled->low[along] = fmin(filled->low[along], reached);
    for (box *own = &boxes[first]; own < &boxes[end]; own++) {
        own->centre[across] = *edge + outward / 2;
        own->centre[along] = reached + own->sides[along] / 2;
        reached += own->sides[along];
    }
    filled->high[along] = fmax(filled->high[along], reached);
    *edge += outward;
    return end;
}

static void move_into(const placed_components *components, int64_t component, const box *own) {
    int floats = position_floats(components->dimensions);
    const int64_t *start = &components->starts[component];
    for (int64_t vertex = start[0]; vertex < start[1]; vertex++) {
        for (int axis = 0; axis < components->dimensions; axis++) {
            float *value = &components->positions[vertex * floats + axis];
            double centre = axis < 2 ? own->centre[axis] : 0;
            *value = (float)(centre + (*value - own->middle[axis]) * own->scale);
        }
    }
}

graph_status layout_pack(scope *scratch, const placed_components *components) {
    box *boxes = NULL;
    TRY(NEW_HOST(scratch, &boxes, components->count));
    for (int64_t component = 0; component < components->count; component++) {
        boxes[component] = (box){0};
        measure(components, component, &boxes[component]);
    }
    scale_boxes(components, boxes);
    const double *sides = boxes[0].sides;
    rectangle filled = {{-sides[0] / 2, -sides[1] / 2}, {sides[0] / 2, sides[1] / 2}};
    for (int64_t next = 1; next < components->count;) {
        next = add_strip(&filled, boxes, next, components->count);
    }
    for (int64_t component = 0; component < components->count; component++) {
        move_into(components, component, &boxes[component]);
    }
    return context_poll(scratch->context);
}
