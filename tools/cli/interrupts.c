#include "cli/interrupts.h"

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

static void cancel_job(int number) {
    caught_signal = number;
    graph_context_cancel(watched);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_RESTART}, NULL);
    const struct itimerval grace = {.it_value.tv_usec = GRACE_MICROSECONDS,
                                    .it_interval.tv_usec = RETRY_MICROSECONDS};
    setitimer(ITIMER_REAL, &grace, NULL);
}

/* Ends the process as the signal would have, but without leaving temporary files. */
static void end_at_once(int number) {
    if (!is_patient) {
        graph_remove_partial_files();
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_stop(int number) {
    if (caught_signal == number) {
        end_at_once(number);
    } else {
        cancel_job(number);
    }
}

/* A signal that the parent ignores, as nohup does, stays ignored. */
static void catch_signal(int number, void (*handler)(int)) {
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
        sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void interrupts_catch(void) {
    messages = fileno(stderr);
    catch_signal(SIGINT, on_stop);
    catch_signal(SIGTERM, on_stop);
    catch_signal(SIGHUP, on_stop);
    catch_signal(SIGPIPE, end_at_once);
    /* Ignoring SIGXFSZ makes a limit on file size an ordinary error, like a full disk. */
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
