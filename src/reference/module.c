/* The entry points of the reference module, which checks results with GraphBLAS. */
#include "topics.h"

#if GxB_IMPLEMENTATION < GxB_VERSION(7, 4, 0)
#error "SuiteSparse:GraphBLAS 7.4 or newer is needed"
#endif

_Static_assert((int)GrB_SUCCESS == REFERENCE_OK &&
                   (int)GrB_OUT_OF_MEMORY == REFERENCE_OUT_OF_MEMORY,
               "the standard fixes these numbers");

static int start(bool one_thread) {
    GrB_Info info = GrB_init(GrB_NONBLOCKING);
    /* This error means that the program has started GraphBLAS itself, so its settings stay. */
    if (info == GrB_INVALID_VALUE) {
        return GrB_SUCCESS;
    }
    if (info == GrB_SUCCESS && one_thread) {
        info = GxB_Global_Option_set_INT32(GxB_GLOBAL_NTHREADS, 1);
    }
#if GxB_IMPLEMENTATION_MAJOR >= 8
    /* A check should not run a compiler on the user's machine. */
    TRY(info);
    info = GxB_Global_Option_set_INT32(GxB_JIT_C_CONTROL, GxB_JIT_OFF);
#endif
    return info;
}

#define JUDGE_ENTRY(topic, judge) [topic] = (judge),

static int judge(const reference_request *request, reference_verdict *verdict) {
    static judge_function *const judges[] = {REFERENCE_TOPICS(JUDGE_ENTRY)};
    *verdict = (reference_verdict){0};
    workspace work = {0};
    return workspace_finish(&work, judges[request->topic](&work, request, verdict));
}

__attribute__((visibility("default")))
const reference_module graph_reference_module = {REFERENCE_VERSION, start, judge};
