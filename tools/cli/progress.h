/* A progress bar on standard error, for terminals. */
#pragma once

#include <stdbool.h>

typedef struct progress_bar {
    double drawn_at; /* Start it at the present, so that a quick job draws nothing. */
    bool visible;
    int stage; /* the part of the step that is running, from 0 */
    int later_stages;
} progress_bar;

/* The time on a monotonic clock. */
double seconds_now(void);

/* A graph_progress_function, whose `user` is a progress_bar. */
void progress_draw(void *user, const char *step, double done);

/* Erases the bar. Call it before printing anything else. */
void progress_erase(progress_bar *bar);
