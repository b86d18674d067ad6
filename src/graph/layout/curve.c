/* UMAP's similarity curve, 1 / (1 + a d^2b). As in umap-learn, it is the least-squares fit to a
 * function that is 1 up to `min_dist` and then falls exponentially, at 300 distances from 0 to 3.
 * The Gauss-Newton method finds it, in the logarithm of a, which keeps a positive. */
#include "graph/layout/layout.h"
#include "graph/runtime/rules/elementary.h"

enum {
    DISTANCES = 300,
    STEPS = 30 /* far more than float32 needs, for any min_dist */
};

similarity_curve layout_fit_curve(double min_dist) {
    double log_a = 0;
    double b = 1;
    for (int step = 0; step < STEPS; step++) {
        /* The normal equations, in which `by_a` and `by_b` are the curve's derivatives. */
        double aa = 0;
        double ab = 0;
        double bb = 0;
        double a_error = 0;
        double b_error = 0;
        for (int point = 1; point < DISTANCES; point++) {
            double distance = 3.0 * point / (DISTANCES - 1);
            double log_square = 2 * rule_log(distance);
            double curve = 1 / (1 + rule_exp(log_a + b * log_square));
            double error = (distance < min_dist ? 1 : rule_exp(min_dist - distance)) - curve;
            double by_a = curve * (curve - 1);
            double by_b = by_a * log_square;
            aa += by_a * by_a;
            ab += by_a * by_b;
            bb += by_b * by_b;
            a_error += by_a * error;
            b_error += by_b * error;
        }
        double determinant = aa * bb - ab * ab;
        log_a += (bb * a_error - ab * b_error) / determinant;
        b += (aa * b_error - ab * a_error) / determinant;
    }
    return (similarity_curve){(float)rule_exp(log_a), (float)b};
}
