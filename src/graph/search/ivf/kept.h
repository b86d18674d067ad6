/* What an index keeps so that a query at its recall only probes. kept.c explains it. */
#pragma once

#include "graph/search/search.h"

enum {
    /* An index is calibrated for each k up to this, if its lists are long enough. */
    MOST_KEPT_TOP = 100
};

/* How to probe for one k. */
typedef struct probe_choice {
    int64_t reach; /* 0 if the exact search is needed or cheaper */
    double missed; /* 1 minus the sample's recall */
    double probes; /* `probes` and `cost` are means over the sample */
    double cost;
} probe_choice;

typedef struct kept_ivf {
    ivf_index ivf;
    int64_t most_probes;
    probe_choice choices[MOST_KEPT_TOP + 1]; /* by k */
    /* The rows in the order of the lists, packed and coded. Both are empty if they do not fit. */
    segment arranged;
    coded_points codes;
} kept_ivf;

/* Builds and calibrates the lists, for the self-join of an index. Leaves `*out` NULL if the recall
 * asks for the exact search, or if IVF does not apply or the rows are too few for it to pay. */
MUST_USE graph_status kept_build(scope *keep, search job, double recall, uint64_t seed,
                                 const kept_ivf **out);

static inline const segment *kept_segment(const kept_ivf *kept) {
    return kept->arranged.order ? &kept->arranged : NULL;
}

/* Whether the job's index has a calibration for it. */
static inline bool kept_serves(const search *job) {
    return !job->how.self_join && job->top <= MOST_KEPT_TOP &&
           job->kept->choices[job->top].reach > 0;
}

/* Runs a job that the index serves, and makes its lists the result of the call. It sets `*out` to
 * NULL instead if the queries are so unlike the rows that the calibration does not cover them. */
MUST_USE graph_status kept_search(call *frame, const search *job, graph_lists **out);

/* Encodes the arranged rows for lookups. */
MUST_USE graph_status lookup_prepare(scope *keep, kept_ivf *kept);

/* Does what search_lists does for an IVF job, in less time if the queries are few. If they are not,
 * or it gives up, it leaves `lists` empty. Otherwise it counts the saturated queries. */
MUST_USE graph_status lookup_lists(scope *keep, const search *job, csr_view *lists,
                                   int64_t *saturated);
