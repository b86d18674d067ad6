#include <stdlib.h>
#include <stdio.h>
static inline double knob(const char *name, double value) { const char *t = getenv(name); return t && *t ? atof(t) : value; }
