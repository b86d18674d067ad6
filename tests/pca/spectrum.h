/* Rows whose variances fall in a chosen way, and a float64 SVD that shares nothing with the
 * library. */
#pragma once

#include "search/dataset.h"

typedef enum spectrum {
    FLAT,     /* independent values */
    STEEP,    /* each variance is a tenth of the one before */
    SPIKED,   /* two are a million times the rest, which are flat */
    TIED,     /* equal in fours */
    LOW_RANK, /* exactly 3, in small integers */
    FAR_FLAT, /* within 1 of 10,000 */
    THIN,     /* independent values, of which nine in ten are 0 */
    SPECTRA
} spectrum;

const char *spectrum_name(spectrum kind);

dataset spectrum_generate(int64_t rows, int64_t cols, spectrum kind);

/* All min(rows, cols) variances, falling. The caller frees them. */
double *svd_variances(const dataset *data);
