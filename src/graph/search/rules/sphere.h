/* The great-circle distance of the haversine metrics.
 *
 * As rows are loaded, each latitude and longitude becomes a point of three float64 coordinates on
 * the unit sphere. The distance of two places is the arc over the chord between their points, and
 * rises with that chord. So the filters and the pair function treat the points as Euclidean rows,
 * and only the last step of a value differs. A point is off by a few parts in 10^16, which on the
 * Earth is a few nanometres. Sine and arcsine are computed here, because the back ends' libraries
 * differ in the last bit. */
#pragma once

#include "graph/runtime/rules/rule.h"

#include <graph/metric.h>

#include <math.h>

enum {
    SPHERE_COLUMNS = 3
};

/* The mean radius of the WGS 84 ellipsoid. */
#define EARTH_METRES 6371008.8

RULE bool measures_arcs(graph_metric metric) {
    return metric == GRAPH_METRIC_HAVERSINE || metric == GRAPH_METRIC_HAVERSINE_RADIANS;
}

RULE double sphere_radius(graph_metric metric) {
    return metric == GRAPH_METRIC_HAVERSINE ? EARTH_METRES : 1;
}

typedef struct direction {
    double sine;
    double cosine;
} direction;

/* Sums both Taylor series for the angle `quarters` x pi / 2 + `rest`. The size of `rest` is at most
 * about pi / 4, where the terms after the 18th power are below 2^-62. */
RULE direction direction_near_axis(double quarters, double rest) {
    double square = rest * rest;
    double sine = 1;
    double cosine = 1;
    for (int power = 18; power > 2; power -= 2) {
        sine = 1 - square * (1.0 / ((power - 1) * (power - 2))) * sine;
        cosine = 1 - square * (1.0 / (power * (power - 1))) * cosine;
    }
    sine *= rest;
    cosine = 1 - square / 2 * cosine;
    int quadrant = (int)quarters & 3;
    double sign = quadrant < 2 ? 1 : -1;
    direction turned = {sign * (quadrant % 2 ? cosine : sine),
                        sign * (quadrant % 2 ? -sine : cosine)};
    return turned;
}

/* The subtraction is exact, so 180 and -180 have the same direction, and a pole is one point. */
RULE direction direction_of_degrees(double angle) {
    double quarters = rint(angle / 90);
    return direction_near_axis(quarters, (angle - 90 * quarters) * (M_PI / 180));
}

/* Subtracts pi / 2 in two parts, as Cody and Waite do. The first part has 33 bits, so its product
 * with the quarters of a turn or two is exact. */
RULE direction direction_of_radians(double angle) {
    double quarters = rint(angle * M_2_PI);
    return direction_near_axis(quarters, (angle - quarters * 0x1.921fb544p0) -
                                             quarters * 0x1.0b4611a626331p-34);
}

/* The arcsine of 0 to 1/2. The polynomial is Taylor's series, economised by Chebyshev's polynomials
 * to a relative error below 2^-54. */
RULE double small_arcsine(double sine) {
    double square = sine * sine;
    double sum = 0.028285381520428254;
    sum = sum * square - 0.010908304349000376;
    sum = sum * square + 0.01612976440915681;
    sum = sum * square + 0.007771439764541451;
    sum = sum * square + 0.011882032645784926;
    sum = sum * square + 0.013928781847841392;
    sum = sum * square + 0.017355334434132383;
    sum = sum * square + 0.022372043664706378;
    sum = sum * square + 0.030381947490254527;
    sum = sum * square + 0.04464285710146497;
    sum = sum * square + 0.07500000000021978;
    sum = sum * square + 0.16666666666666646;
    return sine + sine * (square * sum);
}

/* The distance of two places whose points are `chord` apart, in the metric's unit. */
RULE double arc_of_chord(graph_metric metric, double chord) {
    double sine = chord < 2 ? chord / 2 : 1;
    bool small = sine <= 0.5;
    double angle = small_arcsine(small ? sine : sqrt((1 - sine) / 2));
    return sphere_radius(metric) * (small ? 2 * angle : M_PI - 4 * angle);
}

/* An upper bound on every chord to which arc_of_chord gives at most `arc`, which may be infinite.
 * The last factor covers the roundings of both functions, and chords that round to above 2. */
RULE double chord_of_arc(graph_metric metric, double arc) {
    double angle = fmin(fmax(arc, 0.0) / sphere_radius(metric), M_PI);
    return 2 * direction_of_radians(angle / 2).sine * (1 + 0x1p-46);
}

/* Writes a place's point, or returns false if its latitude is beyond a pole or its longitude beyond
 * a whole turn. In radians the limits are float32's, which are slightly above pi / 2 and 2 pi. */
RULE bool point_of_place(graph_metric metric, double latitude, double longitude, double *point) {
    bool degrees = metric == GRAPH_METRIC_HAVERSINE;
    double quarter = degrees ? 90 : (double)(float)M_PI_2;
    if (fabs(latitude) > quarter || fabs(longitude) > 4 * quarter) {
        return false;
    }
    direction north = degrees ? direction_of_degrees(latitude) : direction_of_radians(latitude);
    direction east = degrees ? direction_of_degrees(longitude) : direction_of_radians(longitude);
    /* Adding 0 turns -0 into 0, so that equal places have equal bits. */
    point[0] = north.cosine * east.cosine + 0.0;
    point[1] = north.cosine * east.sine + 0.0;
    point[2] = north.sine + 0.0;
    return true;
}
