#include "cpu/community/label_sums.h"

#include "graph/community/thresholds.h"

graph_status label_sums_create(scope *keep, int threads, const level *graph, int64_t longest,
                               int64_t label_count, label_sums **tables) {
    enum {
        /* A row uses the direct sums if it has an entry for every this many labels. A shorter row
         * is faster in a small hash table, which fits the L1 cache. */
        LABELS_PER_ENTRY = 4096,
        ROOMY_BITS = 12, /* the smallest hash table has 2^12 slots, which cost little */
        LINE_GAP = 32    /* padding that keeps threads off each other's cache lines */
    };
    bool direct = !level_is_wide(graph) && label_count <= THRESHOLD(keep->context, direct_labels);
    if (direct && graph->is_placed) { /* memory is short, and the hash tables need less */
        int64_t wanted = 2 * label_count * threads * (int64_t)sizeof(uint32_t);
        direct = memory_room(keep->context, wanted) == wanted;
    }
    int64_t most_labels = min64(longest, label_count);
    int bits = (int)max64(bits_for(2 * most_labels), ROOMY_BITS);
    int64_t slot_count = (int64_t)1 << bits;
    int64_t direct_count = direct ? label_count + LINE_GAP : 0;
    int64_t used_count = most_labels + LINE_GAP;
    uint32_t *sums = NULL;
    label_slot *slots = NULL;
    uint32_t *used = NULL;
    TRY(NEW_ZEROED(keep, &sums, threads * direct_count));
    TRY(NEW_ZEROED(keep, &slots, threads * slot_count));
    TRY(NEW(keep, &used, threads * used_count));
    TRY(NEW(keep, tables, threads));
    for (int thread = 0; thread < threads; thread++) {
        (*tables)[thread] = (label_sums){.direct = direct ? sums + thread * direct_count : NULL,
                                         .direct_length = label_count / LABELS_PER_ENTRY,
                                         .slots = slots + thread * slot_count,
                                         .used = used + thread * used_count,
                                         .capacity_bits = bits};
    }
    return GRAPH_OK;
}
