#include "io/hdf5/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANCEL_POLL_MILLISECONDS = 50,
    CAUSE_BYTES = 200,
    FAILED = -1 /* in place of an answer's length; the cause follows */
};

/* A step that takes more processor time than this is stuck in a loop. The slowest sound steps,
 * which convert strings, are ten times as fast. */
static const double FREE_SECONDS = 2;
static const double BYTES_PER_SECOND = 2e6;

static int to_caller; /* set only in a worker */

static bool send_all(int socket, const char *bytes, int64_t count) {
    while (count > 0) {
        ssize_t sent = send(socket, bytes, (size_t)count, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        bytes += sent > 0 ? sent : 0;
        count -= sent > 0 ? sent : 0;
    }
    return true;
}

/* The worker runs none of the caller's signal handlers, prints nothing, leaves no core file, and
 * dies with the caller. All signals are blocked when it starts, which does not hold off a fault. */
static void detach_from_caller(void) {
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGPROF);
    (void)signal(SIGPROF, SIG_DFL);
    (void)signal(SIGABRT, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &timer, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* If the descriptor closes on exec, it is no standard error, but one of our own files. */
    if (fcntl(STDERR_FILENO, F_GETFD) == 0) {
        close(STDERR_FILENO);
    }
}

static _Noreturn void run_worker(int socket, void (*work)(void *state), void *state) {
    to_caller = socket;
    detach_from_caller();
    worker_allow(0);
    checked(h5.H5open());
    checked(h5.H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    checked(h5.H5PLset_loading_state(0));
    work(state);
    _exit(0);
}

graph_status worker_start(hdf5_worker *worker, void (*work)(void *state), void *state) {
    TRY(hdf5_load_library(worker->context, worker->name));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return FAIL(worker->context, GRAPH_ERROR_IO, "%s: cannot open it: %s; close some files",
                    worker->name, strerror(errno));
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        run_worker(ends[1], work, state);
    }
    int cause = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return FAIL(worker->context, GRAPH_ERROR_MEMORY,
                    "%s: cannot start a process for libhdf5: %s; free some memory, or raise the "
                    "limit on processes",
                    worker->name, strerror(cause));
    }
    worker->process = process;
    worker->socket = ends[0];
    return GRAPH_OK;
}

void worker_stop(hdf5_worker *worker) {
    if (worker->process == 0) {
        return;
    }
    /* If the caller's program has reaped the worker, its number may be another process's by now. */
    if (waitpid(worker->process, NULL, WNOHANG) == 0) {
        kill(worker->process, SIGKILL);
        (void)TEMP_FAILURE_RETRY(waitpid(worker->process, NULL, 0));
    }
    close(worker->socket);
    worker->process = 0;
}

graph_status worker_blame(const hdf5_worker *worker, const char *cause) {
    return FAIL(worker->context, worker->blame, "%s: %s (%s); %s", worker->name, worker->verdict,
                cause, worker->remedy);
}

static graph_status report_death(const hdf5_worker *worker) {
    return worker_blame(worker, "libhdf5 crashed, ran out of memory or did not finish");
}

graph_status worker_ask(hdf5_worker *worker, const void *bytes, int64_t count) {
    return send_all(worker->socket, bytes, count) ? GRAPH_OK : report_death(worker);
}

static graph_status receive_all(hdf5_worker *worker, char *bytes, int64_t count) {
    while (count > 0) {
        TRY(context_poll(worker->context));
        ssize_t arrived = recv(worker->socket, bytes, (size_t)count, MSG_DONTWAIT);
        if (arrived > 0) {
            bytes += arrived;
            count -= arrived;
        } else if (arrived < 0 && (errno == EAGAIN || errno == EINTR)) {
            struct pollfd waiting = {.fd = worker->socket, .events = POLLIN};
            (void)poll(&waiting, 1, CANCEL_POLL_MILLISECONDS);
        } else {
            return report_death(worker);
        }
    }
    return GRAPH_OK;
}

graph_status worker_receive(hdf5_worker *worker, void *bytes, int64_t count) {
    int64_t length = 0;
    TRY(receive_all(worker, (char *)&length, sizeof length));
    if (length == FAILED) {
        char cause[CAUSE_BYTES + 1] = "";
        TRY(receive_all(worker, cause, CAUSE_BYTES));
        return worker_blame(worker, cause);
    }
    return length == count ? receive_all(worker, bytes, count) : report_death(worker);
}

void worker_await(void *bytes, int64_t count) {
    if (recv(to_caller, bytes, (size_t)count, MSG_WAITALL) != count) {
        _exit(0);
    }
}

void worker_answer(const void *bytes, int64_t count) {
    if (!send_all(to_caller, (const char *)&count, sizeof count) ||
        !send_all(to_caller, bytes, count)) {
        _exit(0);
    }
}

void worker_fail(const char *cause) {
    struct {
        int64_t length;
        char cause[CAUSE_BYTES];
    } failure = {FAILED, ""};
    /* libhdf5 may quote a damaged name, so keep only printable ASCII. */
    for (int at = 0; at < CAUSE_BYTES && cause[at] >= ' ' && cause[at] <= '~'; at++) {
        failure.cause[at] = cause[at];
    }
    send_all(to_caller, (const char *)&failure, sizeof failure);
    _exit(0);
}

/* libhdf5 buries a system call's error, such as a full disk, in a long description. */
static int fail_with_innermost(unsigned depth, const H5E_error2_t *error, void *state) {
    static const char mark[] = "errno = ";
    (void)depth;
    (void)state;
    const char *description = error->description ? error->description : "";
    const char *number = strstr(description, mark);
    worker_fail(number ? strerror((int)strtol(number + strlen(mark), NULL, 10)) : description);
}

int64_t checked(int64_t result) {
    if (result < 0) {
        h5.H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, fail_with_innermost, NULL);
        worker_fail("libhdf5 gives no reason");
    }
    return result;
}

void *worker_allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory) {
        worker_fail("out of memory");
    }
    return memory;
}

void worker_allow(double bytes) {
    time_t seconds = (time_t)(FREE_SECONDS + bytes / BYTES_PER_SECOND);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor) {
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* libhdf5's locks fail on many network file systems. */
static hid_t access_without_locks(void) {
    hid_t access = checked(h5.H5Pcreate(*h5.H5P_CLS_FILE_ACCESS_ID_g));
    checked(h5.H5Pset_file_locking(access, false, true));
    return access;
}

hid_t worker_open_file(int descriptor) {
    hid_t access = access_without_locks();
    /* The default driver needs a real path, which a file in memory lacks. */
    checked(h5.H5Pset_fapl_stdio(access));
    return checked(h5.H5Fopen(path_of(descriptor).text, H5F_ACC_RDONLY, access));
}

hid_t timeless_properties(const hid_t *class_id) {
    hid_t properties = checked(h5.H5Pcreate(*class_id));
    checked(h5.H5Pset_obj_track_times(properties, false));
    return properties;
}

hid_t worker_create_file(int descriptor) {
    hid_t access = access_without_locks();
    int oldest = 0;
    int newest = 0;
    /* The format of release 1.8 has checksums, and room for attributes of any size. */
    checked(h5.H5Pget_libver_bounds(access, &oldest, &newest));
    checked(h5.H5Pset_libver_bounds(access, H5F_LIBVER_V18, newest));
    return checked(h5.H5Fcreate(path_of(descriptor).text, H5F_ACC_TRUNC,
                                timeless_properties(h5.H5P_CLS_FILE_CREATE_ID_g), access));
}
