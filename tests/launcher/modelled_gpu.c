#include "modelled_gpu.h"

#define KIB(count) ((int64_t)(count)*1024)

/* A T4, an A100, an A10, an L4, an H100 and an RTX 5090, from the table of compute capabilities in
 * CUDA's programming guide. */
static const modelled_gpu GPUS[] = {
    {75, {40, 1024, KIB(64), 0, 0}, KIB(64), 0},
    {80, {108, 2048, KIB(163), 0, 0}, KIB(164), KIB(1)},
    {86, {72, 1536, KIB(99), 0, 0}, KIB(100), KIB(1)},
    {89, {58, 1536, KIB(99), 0, 0}, KIB(100), KIB(1)},
    {90, {132, 2048, KIB(227), 0, 0}, KIB(228), KIB(1)},
    {120, {170, 1536, KIB(99), 0, 0}, KIB(100), KIB(1)},
};

const modelled_gpu *modelled_gpu_find(int capability) {
    for (size_t index = 0; index < sizeof GPUS / sizeof *GPUS; index++) {
        if (GPUS[index].capability == capability) {
            return &GPUS[index];
        }
    }
    return NULL;
}
