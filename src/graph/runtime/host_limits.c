#include "graph/runtime/host_limits.h"

#include "graph/runtime/rules/rule.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_under(const char *folder, const char *name) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number at `position` in a file's first line. No limit, "max" or -1, gives 0. */
static int64_t read_number(const char *folder, const char *name, int position) {
    char line[64] = "";
    FILE *file = open_under(folder, name);
    int64_t number = 0;
    if (file) {
        char *at = fgets(line, sizeof line, file);
        for (int passed = 0; at && passed <= position; passed++) {
            number = strtoll(at, &at, 10);
        }
        fclose(file);
    }
    return max64(number, 0);
}

static void apply_quota(host_limits *limits, int64_t quota, int64_t period) {
    if (quota > 0 && period > 0) {
        limits->cores = min64(limits->cores, divide_up(quota, period));
    }
}

/* A group has the files of one version or of the other. */
static void apply_group(host_limits *limits, const char *group) {
    apply_quota(limits, read_number(group, "cpu.max", 0), read_number(group, "cpu.max", 1));
    apply_quota(limits, read_number(group, "cpu.cfs_quota_us", 0),
                read_number(group, "cpu.cfs_period_us", 0));
    int64_t bytes =
        max64(read_number(group, "memory.max", 0), read_number(group, "memory.limit_in_bytes", 0));
    limits->bytes = bytes > 0 ? min64(limits->bytes, bytes) : limits->bytes;
}

/* A line reads "number:controllers:path", and has no controllers in version 2. A container often
 * sees its own group at the top of the hierarchy, which is the last ancestor to be tried. */
static void apply_hierarchy(host_limits *limits, const char *root, char *line) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    const char *path = strsep(&line, "\n");
    char group[PATH_MAX];
    if (!path || snprintf(group, sizeof group, "%s/sys/fs/cgroup/%s%s", root, controllers, path) >=
                     PATH_MAX) {
        return;
    }
    char *top = group + strlen(group) - strlen(path);
    for (char *end = top + strlen(top); end; end = strrchr(top, '/')) {
        *end = '\0';
        apply_group(limits, group);
    }
}

host_limits host_read_limits(const char *root) {
    host_limits limits = {INT64_MAX, INT64_MAX};
    FILE *groups = open_under(root, "proc/self/cgroup");
    if (groups) {
        for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
            apply_hierarchy(&limits, root, line);
        }
        fclose(groups);
    }
    return limits;
}

static host_limits own_limits;

static void read_own_limits(void) {
    own_limits = host_read_limits("");
}

host_limits host_own_limits(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own_limits);
    return own_limits;
}

int64_t host_available_bytes(const char *root) {
    static const char KEY[] = "MemAvailable:";
    int64_t kibibytes = 0;
    FILE *file = open_under(root, "proc/meminfo");
    if (file) {
        for (char line[128]; fgets(line, sizeof line, file);) {
            if (strncmp(line, KEY, strlen(KEY)) == 0) {
                kibibytes = strtoll(line + strlen(KEY), NULL, 10);
            }
        }
        fclose(file);
    }
    return kibibytes * 1024;
}
