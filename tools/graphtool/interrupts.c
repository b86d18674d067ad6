#include "interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    GRACE_MICROSECONDS = 500000,
    RETRY_MICROSECONDS = 50000,
    SIGNAL_EXIT_BASE = 128,
    NOT_ENDED = -1
};

static _Atomic(graph_context *) watched;
static atomic_int caught_signal;
static atomic_bool is_patient;
static atomic_bool reported;
static atomic_int final_code = NOT_ENDED;
static atomic_int messages = STDERR_FILENO;

int interrupts_report(void) {
    static const char words[] = "graphtool: interrupted\n";
    if (!atomic_exchange(&reported, true)) {
        (void)!write(messages, words, sizeof words - 1);
    }
    return SIGNAL_EXIT_BASE + caught_signal;
}

static void give_up(int number) {
    (void)number;
    if (!is_patient) {
        graph_remove_partial_files();
        _exit(final_code == NOT_ENDED ? interrupts_report() : final_code);
    }
}

static void on_signal(int number) {
    caught_signal = number;
    graph_context_cancel(watched);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_RESTART}, NULL);
    const struct itimerval grace = {.it_value.tv_usec = GRACE_MICROSECONDS,
                                    .it_interval.tv_usec = RETRY_MICROSECONDS};
    setitimer(ITIMER_REAL, &grace, NULL);
}

/* A second signal ends the process at once, and one that the parent ignores, as nohup does, stays
 * ignored. */
void interrupts_catch(void) {
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    messages = fileno(stderr);
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
        struct sigaction before;
        if (sigaction(stops[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(stops[i], &action, NULL);
        }
    }
    /* A limit on file size is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

void interrupts_watch(graph_context *context) {
    watched = context;
    if (caught_signal) {
        graph_context_cancel(context);
    }
}

void interrupts_be_patient(bool patient) {
    is_patient = patient;
}

void interrupts_keep_code(int code) {
    final_code = code;
}
