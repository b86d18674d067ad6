#include <stdio.h>
#include <stdlib.h>
static inline double knob(const char *name, double value) {
    const char *t = getenv(name);
    return t && *t ? atof(t) : value;
}
