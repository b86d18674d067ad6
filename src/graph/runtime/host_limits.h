/* What Linux lets this process use. A container or a batch system limits it through control
 * groups, while the numbers of cores and of pages still describe the whole machine.
 *
 * `root` goes before every path that is read. It is "" except in tests. */
#pragma once

#include <stdint.h>

typedef struct host_limits {
    int64_t cores; /* the CPU quota, rounded up */
    int64_t bytes;
} host_limits;

/* The tightest limits of the process's control groups and their ancestors, in version 1 or 2.
 * Either is INT64_MAX if nothing sets it. */
host_limits host_read_limits(const char *root);

/* The same for this machine. They are read once. */
host_limits host_own_limits(void);

/* The memory that could be allocated without swapping, the page cache included; 0 if unknown. */
int64_t host_available_bytes(const char *root);
