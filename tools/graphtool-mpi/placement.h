/* Shares a host's GPUs and cores among the ranks on it. */
#ifndef GRAPHTOOL_MPI_PLACEMENT_H
#define GRAPHTOOL_MPI_PLACEMENT_H

#include "cli/job.h"

typedef struct placement {
    int rank;  /* among those on this host */
    int cores; /* that the host's ranks may use, over their number */
} placement;

/* All ranks call it together. */
placement placement_on_host(void);

/* Sets the threads and the device, unless the user did, and opens the device. */
graph_status placement_apply(job *run, placement place);

#endif
