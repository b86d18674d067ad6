/* Brandes's algorithm for a batch of sources at once, as in multi-source breadth-first search (Then
 * and others, 2014). Each sweep is one cooperative kernel, whose blocks meet between the phases of
 * a level.
 *
 * The search passes on words of sources, so that 32 of them share a visit to an edge. The sums have
 * a thread for each source of a visit, and threads of one visit read adjacent values. No levels are
 * stored: a neighbour that is done is always in the level before, whichever way the sweep runs. */
#include "cuda/centrality/kernels.h"
#include "cuda/sparse/frontier.cuh"

constexpr int SEARCH_CHUNKS = 0;
constexpr int SUM_CHUNKS = 1;
constexpr int TERMS_AT_ONCE = 4;

DEVICE void meet(const brandes_args &args) {
    grid_barrier(&args.counters->barrier.arrivals);
}

DEVICE int32_t vertex_of(const brandes_args &args, int32_t slot) {
    return (uint32_t)slot % (uint32_t)args.job.out.rows;
}

DEVICE scaled load_value(const brandes_args &args, int32_t slot, int source) {
    int64_t at = (int64_t)slot * args.word_sources + source;
    return {args.values[at], args.exponents ? args.exponents[at] : 0};
}

DEVICE void store_value(const brandes_args &args, int32_t slot, int source, scaled value) {
    int64_t at = (int64_t)slot * args.word_sources + source;
    args.values[at] = value.value;
    if (args.exponents) {
        args.exponents[at] = value.exponent;
    } else if (value.exponent != 0) {
        args.counters->overflowed = 1;
    }
}

/* The visits of one level. */
struct level_range {
    int64_t begin;
    int64_t end;
};

/* The chunks of one phase's hubs. Its counter only grows, so that no thread has to clear it, and
 * each thread remembers how many chunks came before this level's. */
struct chunk_list {
    int64_t *counter;
    int64_t before = 0;

    /* Call it after a meeting. */
    __device__ int64_t take_count() {
        int64_t count = *counter - before;
        before += count;
        return count;
    }
};

/* Calls work(visit, begin, length) in lockstep, with a visit and its row for each lane, or with no
 * sources. A hub's row is listed in chunks instead, and the blocks meet. Returns their number. */
template <typename Work>
DEVICE int64_t for_each_visit(const brandes_args &args, const csr_view &graph, level_range level,
                              chunk_list &list, Work work) {
    int64_t count = level.end - level.begin;
    int group = items_per_warp(count, count * 4);
    for (int64_t first = (int64_t)spread_warp() * group; first < count;
         first += (int64_t)grid_warps() * group) {
        bool has_visit = lane() < group && first + lane() < count;
        slot_visit visit = has_visit ? args.visits[level.begin + first + lane()] : slot_visit{};
        visit.sources = has_visit && visit.sources == 0 ? args.fresh[visit.slot] : visit.sources;
        int32_t vertex = vertex_of(args, visit.slot);
        int64_t degree = has_visit ? csr_degree(&graph, vertex) : 0;
        if (degree > CHUNK_EDGES) {
            int chunks = (int)divide_up(degree, CHUNK_EDGES);
            visit_chunk *listed = args.chunks + (atomic_add64(list.counter, chunks) - list.before);
            for (int index = 0; index < chunks; index++) {
                listed[index] = {visit, index};
            }
            visit.sources = degree = 0;
        }
        work(visit, graph.offsets[vertex], (int)degree);
    }
    meet(args);
    return list.take_count();
}

/* Calls work(at, visit, begin, length) for each listed chunk, on a whole warp. */
template <typename Work>
DEVICE void for_each_chunk(const brandes_args &args, const csr_view &graph, int64_t count,
                           Work work) {
    for (int64_t at = spread_warp(); at < count; at += grid_warps()) {
        visit_chunk chunk = args.chunks[at];
        int32_t vertex = vertex_of(args, chunk.visit.slot);
        int64_t begin = graph.offsets[vertex] + (int64_t)chunk.index * CHUNK_EDGES;
        work(at, chunk.visit, begin, (int)min64(CHUNK_EDGES, graph.offsets[vertex + 1] - begin));
    }
    if (count > 0) {
        meet(args);
    }
}

/* Appends the visits of the level after this one, from `appended` on. Their sources are in `fresh`,
 * and are 0 in the list until the level is done. */
DEVICE void search_level(const brandes_args &args, level_range level, chunk_list &list,
                         slot_visit *appended) {
    const csr_view &out = args.job.out;
    warp_buffer found(0);
    auto flush = [&] {
        __syncwarp();
        slot_visit *visits = appended + warp_reserve(&args.counters->visits, found.count);
        for (int at = lane(); at < found.count; at += WARP_THREADS) {
            visits[at] = {found.vertices[at], 0};
        }
        __syncwarp();
        found.count = 0;
    };
    auto follow_edge = [&](int32_t first_slot, uint32_t sources, int64_t entry, bool valid) {
        int32_t slot = valid ? first_slot + out.indices[entry] : 0;
        sources = valid ? sources & ~args.done[slot] : 0;
        bool is_new = sources && (sources & ~ATOMIC_PEEK(&args.fresh[slot])) &&
                      atomicOr(&args.fresh[slot], sources) == 0;
        if (found.add(is_new, slot)) {
            flush();
        }
    };
    auto finish = [&] {
        if (found.count > 0) {
            flush();
        }
    };
    int64_t chunks =
        for_each_visit(args, out, level, list, [&](slot_visit visit, int64_t begin, int length) {
            int32_t first_slot = visit.slot - vertex_of(args, visit.slot);
            for_each_in_ranges(begin, length, [&](int owner, int64_t entry, bool valid) {
                follow_edge(__shfl_sync(ALL_LANES, first_slot, owner),
                            __shfl_sync(ALL_LANES, visit.sources, owner), entry, valid);
            });
            finish();
        });
    for_each_chunk(args, out, chunks, [&](int64_t, slot_visit visit, int64_t begin, int length) {
        int32_t first_slot = visit.slot - vertex_of(args, visit.slot);
        for (int at = lane(); at - lane() < length; at += WARP_THREADS) {
            follow_edge(first_slot, visit.sources, begin + at, at < length);
        }
        finish();
    });
}

/* Sums in order one source's values of the neighbours that are done, among some entries. */
DEVICE scaled sum_neighbors(const brandes_args &args, const csr_view &graph, int32_t slot,
                            int source, int64_t begin, int length) {
    int32_t first_slot = slot - vertex_of(args, slot);
    const int32_t *neighbors = graph.indices + begin;
    scaled sum = {};
    for (int first = 0; first < length; first += TERMS_AT_ONCE) {
        int32_t slots[TERMS_AT_ONCE];
        uint32_t done[TERMS_AT_ONCE];
        scaled terms[TERMS_AT_ONCE];
#pragma unroll
        for (int at = 0; at < TERMS_AT_ONCE; at++) {
            slots[at] = first_slot + neighbors[min(first + at, length - 1)];
        }
#pragma unroll
        for (int at = 0; at < TERMS_AT_ONCE; at++) {
            done[at] = first + at < length ? args.done[slots[at]] : 0;
        }
#pragma unroll
        for (int at = 0; at < TERMS_AT_ONCE; at++) {
            terms[at] = done[at] >> source & 1 ? load_value(args, slots[at], source) : scaled{};
        }
#pragma unroll
        for (int at = 0; at < TERMS_AT_ONCE; at++) {
            sum = scaled_add(sum, terms[at]);
        }
    }
    return sum;
}

/* The position of the set bit that has `rank` others below it. */
DEVICE int select_bit(uint32_t word, int rank) {
    int position = 0;
    for (int half = WARP_THREADS / 2; half > 0; half /= 2) {
        position += __popc(word & ((1U << (position + half)) - 1)) <= rank ? half : 0;
    }
    return position;
}

/* Calls finish(slot, source, sum) for each source of each visit of a level, with the sum over the
 * vertex's row of `graph`, and then marks those sources as done. */
template <typename Finish>
DEVICE void sum_level(const brandes_args &args, const csr_view &graph, level_range level,
                      chunk_list &list, Finish finish) {
    int64_t chunks =
        for_each_visit(args, graph, level, list, [&](slot_visit visit, int64_t begin, int length) {
            for_each_in_ranges(0, __popc(visit.sources), [&](int owner, int64_t rank, bool valid) {
                int32_t slot = __shfl_sync(ALL_LANES, visit.slot, owner);
                int source = select_bit(__shfl_sync(ALL_LANES, visit.sources, owner), (int)rank);
                int64_t row_begin = __shfl_sync(ALL_LANES, begin, owner);
                int row_length = __shfl_sync(ALL_LANES, length, owner);
                if (valid) {
                    finish(slot, source,
                           sum_neighbors(args, graph, slot, source, row_begin, row_length));
                }
            });
        });
    for_each_chunk(args, graph, chunks,
                   [&](int64_t at, slot_visit visit, int64_t begin, int length) {
                       if (visit.sources >> lane() & 1) {
                           args.chunk_sums[at * args.word_sources + lane()] =
                               sum_neighbors(args, graph, visit.slot, lane(), begin, length);
                       }
                   });
    for (int64_t at = spread_warp(); at < chunks; at += grid_warps()) {
        visit_chunk chunk = args.chunks[at];
        if (chunk.index == 0 && chunk.visit.sources >> lane() & 1) {
            int64_t degree = csr_degree(&graph, vertex_of(args, chunk.visit.slot));
            scaled sum = {};
            for (int64_t part = at; part < at + divide_up(degree, CHUNK_EDGES); part++) {
                sum = scaled_add(sum, args.chunk_sums[part * args.word_sources + lane()]);
            }
            finish(chunk.visit.slot, lane(), sum);
        }
    }
    FOR_EACH_ITEM(at, level.end - level.begin) {
        slot_visit &visit = args.visits[level.begin + at];
        if (visit.sources == 0) {
            visit.sources = args.fresh[visit.slot];
            args.fresh[visit.slot] = 0;
        }
        args.done[visit.slot] |= visit.sources;
    }
    meet(args);
}

DEVICE void report_stop(const brandes_args &args, int64_t level, bool unfinished) {
    if (grid_thread() == 0) {
        args.counters->level = level;
        args.counters->unfinished = unfinished;
    }
}

/* Level 0 has a visit for each source, and the sources are distinct. */
KERNEL(seed_sources, brandes_args) {
    FOR_EACH_ITEM(at, args.source_count) {
        int source = at % WARP_THREADS;
        int32_t slot = (int32_t)(at / WARP_THREADS * args.job.out.rows) +
                       source_at(&args.job, args.first_source + at);
        args.visits[at] = {slot, 1U << source};
        args.done[slot] = 1U << source;
        store_value(args, slot, source, {1, 0});
    }
    if (grid_thread() == 0) {
        args.level_starts[0] = 0;
        args.level_starts[1] = args.source_count;
    }
}

#define SWEEP_KERNEL(name, shared_per_thread)                                                      \
    LEAN_KERNEL(64, name, brandes_args, 1, MAX_BLOCK_THREADS, shared_per_thread)

SWEEP_KERNEL(count_paths, WRITER_BYTES_PER_THREAD) {
    chunk_list searched = {&args.counters->chunks[SEARCH_CHUNKS]};
    chunk_list summed = {&args.counters->chunks[SUM_CHUNKS]};
    int64_t level = args.level;
    level_range current = {args.level_starts[level], args.level_starts[level + 1]};
    int64_t first_appended = current.end;
    for (; level < args.last_level; level++) {
        search_level(args, current, searched, args.visits + first_appended);
        current = {current.end, first_appended + args.counters->visits};
        if (current.begin == current.end) {
            break;
        }
        if (grid_thread() == 0) {
            args.level_starts[level + 2] = current.end;
        }
        sum_level(args, args.job.in, current, summed, [&](int32_t slot, int source, scaled paths) {
            store_value(args, slot, source, normalize_paths(paths));
        });
    }
    report_stop(args, level, level == args.last_level);
}

/* Level 0 is left out, since a source has no dependency on itself. */
SWEEP_KERNEL(sweep_back, 0) {
    chunk_list summed = {&args.counters->chunks[SUM_CHUNKS]};
    int64_t level = args.level;
    for (; level > max64(0, args.last_level); level--) {
        level_range current = {args.level_starts[level], args.level_starts[level + 1]};
        sum_level(args, args.job.out, current, summed,
                  [&](int32_t slot, int source, scaled coefficients) {
                      scaled paths = load_value(args, slot, source);
                      double dependency = dependency_of(paths, coefficients);
                      store_value(args, slot, source, coefficient_of(paths, dependency));
                      if (dependency > 0) {
                          dependency_sum fixed = dependency_to_fixed(&args.job, dependency);
                          dependency_sum *sum = &args.job.sums[vertex_of(args, slot)];
                          atomic_add64(&sum->high, fixed.high);
                          atomic_add64(&sum->low, fixed.low);
                      }
                  });
    }
    report_stop(args, level, level > 0);
}
