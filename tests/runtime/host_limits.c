/* The limits of containers, read from copies of the files that Linux gives them. */
#include "graph/runtime/host_limits.h"
#include "support/harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static char root[] = "/tmp/graph-limits-XXXXXX";

static void make_root(void) {
    cr_assert_not_null(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_root(void) {
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(host_limits, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fputs(text, file);
    fclose(file);
}

Test(host_limits, are_the_tightest_of_a_group_and_its_ancestors) {
    put("proc/self/cgroup", "0::/jobs/job_7/step_0\n");
    put("sys/fs/cgroup/jobs/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/jobs/job_7/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/jobs/job_7/step_0/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/jobs/memory.max", "8589934592\n");
    put("sys/fs/cgroup/jobs/job_7/memory.max", "max\n");
    host_limits limits = host_read_limits(root);
    cr_assert_eq(limits.cores, 3);
    cr_assert_eq(limits.bytes, 8589934592);
}

Test(host_limits, of_version_1_are_found_at_the_top_of_a_container_s_hierarchy) {
    put("proc/self/cgroup", "4:memory:/docker/3f2a\n2:cpu,cpuacct:/docker/3f2a\n0::/\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    host_limits limits = host_read_limits(root);
    cr_assert_eq(limits.cores, 1);
    cr_assert_eq(limits.bytes, 536870912);
}

Test(host_limits, are_absent_where_nothing_sets_them) {
    cr_assert_eq(host_read_limits(root).bytes, INT64_MAX);
    put("proc/self/cgroup", "1:cpu:/\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(host_read_limits(root).cores, INT64_MAX);
}

Test(host_limits, count_the_page_cache_as_available) {
    put("proc/meminfo", "MemTotal: 8000 kB\nMemFree:   100 kB\nMemAvailable:   6000 kB\n");
    cr_assert_eq(host_available_bytes(root), 6144000);
}
