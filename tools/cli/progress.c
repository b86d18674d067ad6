#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const double REDRAW_SECONDS = 0.1;
static const char FULL[] = "##############################";
static const char ERASE_REST_OF_LINE[] = "\033[K";

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void progress_draw(void *user, const char *step, double done) {
    progress_bar *bar = user;
    double now = seconds_now();
    if (now - bar->drawn_at < REDRAW_SECONDS) {
        return;
    }
    int width = sizeof FULL - 1;
    double share = (bar->stage + fmin(fmax(done, 0), 1)) / (bar->stage + 1 + bar->later_stages);
    fprintf(stderr, "\r%-12s [%-*.*s] %3.0f%%%s", step, width, (int)(share * width), FULL,
            100 * share, ERASE_REST_OF_LINE);
    bar->drawn_at = now;
    bar->visible = true;
}

void progress_erase(progress_bar *bar) {
    if (bar->visible) {
        fprintf(stderr, "\r%s", ERASE_REST_OF_LINE);
        bar->visible = false;
    }
}
