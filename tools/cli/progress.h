/* A progress bar on standard error, for terminals. */
#ifndef GRAPH_TOOLS_CLI_PROGRESS_H
#define GRAPH_TOOLS_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct progress_bar {
    double drawn_at; /* start it at the present, so that a quick job draws nothing */
    bool visible;
    int stage; /* of the step, from 0 */
    int later_stages;
} progress_bar;

/* A steady clock. */
double seconds_now(void);

/* A graph_progress_function, whose `user` is a progress_bar. */
void progress_draw(void *user, const char *step, double done);

/* Call it before printing anything else. */
void progress_erase(progress_bar *bar);

#endif
