#include "cpu/stretch.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Compilers do not vectorise a loop that drops items, so this one is written out. No sum passes 32
 * bits, since the total of a level of WEIGHTS_32 does not. */
__attribute__((target("avx512f"))) void stretch_read_lanes(stretch *out, const int32_t *neighbours,
                                                           const uint32_t *weights, int length,
                                                           const int32_t *labels, int32_t row,
                                                           int32_t own) {
    __m512i owns = _mm512_set1_epi32(own);
    __m512i own_sums = _mm512_setzero_si512();
    __m512i other_sums = _mm512_setzero_si512();
    int64_t count = 0;
    int64_t linked = 0;
    for (int first = 0; first < length; first += STRETCH_LANES) {
        __mmask16 present = (__mmask16)((1U << min64(STRETCH_LANES, length - first)) - 1);
        __m512i vertices = _mm512_maskz_loadu_epi32(present, neighbours + first);
        present = _mm512_mask_cmpneq_epi32_mask(present, vertices, _mm512_set1_epi32(row));
        __m512i found = _mm512_mask_i32gather_epi32(owns, present, vertices, labels, 4);
        __mmask16 others = _mm512_cmpneq_epi32_mask(found, owns);
        _mm512_storeu_si512(out->labels + count, _mm512_mask_compress_epi32(found, others, found));
        if (weights) {
            __m512i loaded = _mm512_maskz_loadu_epi32(present, weights + first);
            _mm512_storeu_si512(out->narrow + count,
                                _mm512_mask_compress_epi32(loaded, others, loaded));
            own_sums = _mm512_mask_add_epi32(own_sums, (__mmask16)~others, own_sums, loaded);
            other_sums = _mm512_mask_add_epi32(other_sums, others, other_sums, loaded);
        }
        count += __builtin_popcount(others);
        linked += __builtin_popcount(present);
    }
    out->count = count;
    out->other_weight = weights ? (uint32_t)_mm512_reduce_add_epi32(other_sums) : count;
    out->own_weight = weights ? (uint32_t)_mm512_reduce_add_epi32(own_sums) : linked - count;
}
#endif
