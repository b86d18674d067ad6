/* neighbor_batch_read in AVX-512 and AVX2, since compilers do not vectorise a loop that drops
 * items. Sums fit 32 bits, because the total weight of a level of WEIGHTS_32 does. */
#include "cpu/community/neighbor_batch.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f")))
#define AVX2 __attribute__((target("avx2")))

AVX512 void neighbor_batch_read_avx512(neighbor_batch *out, const int32_t *neighbours,
                                       const uint32_t *weights, int length, const int32_t *labels,
                                       int32_t row, int32_t own) {
    __m512i owns = _mm512_set1_epi32(own);
    __m512i own_sums = _mm512_setzero_si512();
    __m512i other_sums = _mm512_setzero_si512();
    int64_t count = 0;
    int64_t linked = 0;
    for (int first = 0; first < length; first += BATCH_LANES) {
        __mmask16 present = (__mmask16)((1U << min64(BATCH_LANES, length - first)) - 1);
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

/* The permutation that brings the lanes whose bits are set to the front. */
AVX2 static inline __m256i front_order(uint32_t kept) {
    /* For each mask of four lanes, the kept lanes' numbers as hexadecimal digits, lowest first. */
    static const uint16_t PLACES[] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                      0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t low = kept & 15;
    uint32_t places = PLACES[low] | (PLACES[kept >> 4] + 0x4444U) << 4 * __builtin_popcount(low);
    return _mm256_srlv_epi32(_mm256_set1_epi32((int)places),
                             _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

AVX2 static inline void store_in_order(void *out, __m256i lanes, __m256i order) {
    _mm256_storeu_si256(out, _mm256_permutevar8x32_epi32(lanes, order));
}

AVX2 static inline uint32_t sum_lanes(__m256i lanes) {
    __m128i sums = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    sums = _mm_add_epi32(sums, _mm_srli_si128(sums, 8));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_srli_si128(sums, 4)));
}

/* Eight loads are quicker than AVX2's gather. */
AVX2 static inline __m256i load_labels(const int32_t *labels, const int32_t *at) {
    return _mm256_setr_epi32(labels[at[0]], labels[at[1]], labels[at[2]], labels[at[3]],
                             labels[at[4]], labels[at[5]], labels[at[6]], labels[at[7]]);
}

AVX2 void neighbor_batch_read_avx2(neighbor_batch *out, const int32_t *neighbours,
                                   const uint32_t *weights, int length, const int32_t *labels,
                                   int32_t row, int32_t own) {
    enum {
        LANES = 8
    };
    __m256i owns = _mm256_set1_epi32(own);
    __m256i own_sums = _mm256_setzero_si256();
    __m256i sums = _mm256_setzero_si256();
    int64_t count = 0;
    for (int first = 0; first < length; first += LANES) {
        __m256i present = _mm256_cmpgt_epi32(_mm256_set1_epi32(length - first),
                                             _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        __m256i vertices = _mm256_maskload_epi32(neighbours + first, present);
        present =
            _mm256_andnot_si256(_mm256_cmpeq_epi32(vertices, _mm256_set1_epi32(row)), present);
        __m256i found = length - first >= LANES
                            ? load_labels(labels, neighbours + first)
                            : _mm256_mask_i32gather_epi32(owns, labels, vertices, present, 4);
        __m256i same = _mm256_cmpeq_epi32(found, owns);
        uint32_t others = (uint8_t)~_mm256_movemask_ps(_mm256_castsi256_ps(same));
        __m256i order = front_order(others);
        store_in_order(out->labels + count, found, order);
        __m256i loaded = _mm256_srli_epi32(present, 31);
        if (weights) {
            loaded = _mm256_maskload_epi32((const int *)weights + first, present);
            store_in_order(out->narrow + count, loaded, order);
        }
        own_sums = _mm256_add_epi32(own_sums, _mm256_and_si256(same, loaded));
        sums = _mm256_add_epi32(sums, loaded);
        count += __builtin_popcount(others);
    }
    out->count = count;
    out->own_weight = sum_lanes(own_sums);
    out->other_weight = sum_lanes(sums) - out->own_weight;
}
#endif
