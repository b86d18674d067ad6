/* Maps a file's ids to dense indices in sorted order. Numbers that lie close together are ranked by
 * a bitmap with prefix counts, in linear time. Other ids go through a hash table and a radix sort
 * on their first 64 bits, with a comparison sort for ties. */
#include "io/table/ids.h"

#include "graph/primitives/host_sort.h"
#include "graph/runtime/team.h"

#include <stdlib.h>

/* The bitmap is used up to this range of ids per entry, at which it takes 12 bytes an entry. */
static const int64_t BITS_PER_ENTRY = 64;
static const int64_t FREE_BITS = (int64_t)1 << 20;
/* The number of keys that are looked up in parallel before one thread adds the missing ones. */
static const int64_t STRIPE_KEYS = (int64_t)1 << 18;

static span id_name(const id_list *ids, int64_t index) {
    return (span){ids->text + ids->offsets[index], ids->text + ids->offsets[index + 1]};
}

span id_text(const id_list *ids, int64_t index, char *digits) {
    if (ids->offsets) {
        return id_name(ids, index);
    }
    return (span){digits,
                  format_integer(digits, ids->numbers ? ids->numbers[index] : ids->first + index)};
}

int64_t id_copy(const id_list *ids, int64_t index, char *text, size_t size) {
    if (index < 0 || index >= ids->count) {
        return -1;
    }
    char digits[NUMBER_BYTES];
    span id = id_text(ids, index, digits);
    if (text && size > 0) {
        size_t length = (size_t)span_length(id) < size ? (size_t)span_length(id) : size - 1;
        memcpy(text, id.at, length);
        text[length] = '\0';
    }
    return span_length(id);
}

static graph_status select_names(scope *keep, const id_list *ids, const int32_t *positions,
                                 id_list *out) {
    TRY(NEW_HOST(keep, &out->offsets, out->count + 1));
    out->offsets[0] = 0;
    for (int64_t at = 0; at < out->count; at++) {
        span name = id_name(ids, positions ? positions[at] : at);
        out->offsets[at + 1] = out->offsets[at] + span_length(name);
    }
    TRY(NEW_HOST(keep, &out->text, out->offsets[out->count]));
    for (int64_t at = 0; at < out->count; at++) {
        span_copy(out->text + out->offsets[at], id_name(ids, positions ? positions[at] : at));
    }
    return GRAPH_OK;
}

graph_status ids_select(scope *keep, const id_list *ids, const int32_t *positions, int64_t count,
                        id_list *out) {
    id_list from = *ids;
    *out = (id_list){.count = count, .first = from.first, .given = from.given};
    if (from.offsets) {
        return select_names(keep, &from, positions, out);
    }
    if (!from.numbers && (!positions || count == from.count)) {
        return GRAPH_OK;
    }
    out->given = true;
    TRY(NEW_HOST(keep, &out->numbers, count));
    for (int64_t at = 0; at < count; at++) {
        int64_t position = positions ? positions[at] : at;
        out->numbers[at] = from.numbers ? from.numbers[position] : from.first + position;
    }
    return GRAPH_OK;
}

graph_status ids_keep_used(scope *keep, const id_list *ids, int32_t *indices, int64_t count,
                           id_list *out) {
    int32_t *renumbered = NULL;
    int32_t *used = NULL;
    TRY(NEW_HOST(keep, &renumbered, ids->count));
    TRY(NEW_HOST(keep, &used, ids->count));
    memset(renumbered, 0, (size_t)ids->count * sizeof *renumbered);
    for (int64_t at = 0; at < count; at++) {
        if (indices[at] >= 0) {
            renumbered[indices[at]] = 1;
        }
    }
    int32_t kept = 0;
    for (int32_t index = 0; index < ids->count; index++) {
        if (renumbered[index]) {
            used[kept] = index;
            renumbered[index] = kept++;
        }
    }
    for (int64_t at = 0; at < count; at++) {
        indices[at] = indices[at] >= 0 ? renumbered[indices[at]] : indices[at];
    }
    TRY(ids_select(keep, ids, used, kept, out));
    scope_free(keep, renumbered);
    scope_free(keep, used);
    return GRAPH_OK;
}

/* Turns a key into an index: by `of_name` if that is set, and else by the bitmap. */
typedef struct ranking {
    int32_t *of_name;
    int64_t least;
    int64_t words;
    uint64_t *present; /* NULL if no number is missing */
    int32_t *before;   /* the bits set in earlier words */
} ranking;

/* __builtin_popcountll is a library call unless the compiler may assume the POPCNT instruction. */
static inline int32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

static void rank_keys(ranking ranks, int32_t *keys, int64_t count, int threads) {
    if (!ranks.of_name && !ranks.present && ranks.least == 0) {
        return;
    }
#pragma omp parallel for num_threads(threads) firstprivate(ranks)
    for (int64_t at = 0; at < count; at++) {
        uint64_t bit = (uint64_t)(keys[at] - ranks.least);
        if (ranks.of_name) {
            keys[at] = ranks.of_name[~keys[at]];
        } else if (ranks.present) {
            keys[at] = ranks.before[bit / 64] +
                       count_bits(ranks.present[bit / 64] & (((uint64_t)1 << bit % 64) - 1));
        } else {
            keys[at] = (int32_t)bit;
        }
    }
}

static void mark_present(const key_columns *columns, const ranking *ranks, int threads) {
    uint64_t *present = memset(ranks->present, 0, (size_t)ranks->words * sizeof *present);
    int64_t least = ranks->least;
    for (int column = 0; column < columns->count; column++) {
        const int32_t *keys = columns->keys[column];
#pragma omp parallel for num_threads(threads)
        for (int64_t at = 0; at < columns->length; at++) {
            uint64_t bit = (uint64_t)(keys[at] - least);
            uint64_t mask = (uint64_t)1 << bit % 64;
            if (!(__atomic_load_n(&present[bit / 64], __ATOMIC_RELAXED) & mask)) {
                __atomic_fetch_or(&present[bit / 64], mask, __ATOMIC_RELAXED);
            }
        }
    }
}

static graph_status rank_numbers(scope *scratch, scope *keep, const key_columns *columns,
                                 int64_t range, ranking *ranks, id_list *ids) {
    ranks->words = range / 64 + 1;
    TRY(NEW_HOST(scratch, &ranks->present, ranks->words));
    TRY(NEW_HOST(scratch, &ranks->before, ranks->words));
    mark_present(columns, ranks, context_threads(keep->context, columns->length));
    TRY(columns->team ? team_unite(keep->context, columns->team, ranks->present, ranks->words)
                      : GRAPH_OK);
    *ids = (id_list){.first = ranks->least};
    for (int64_t word = 0; word < ranks->words; word++) {
        ranks->before[word] = (int32_t)ids->count;
        ids->count += __builtin_popcountll(ranks->present[word]);
    }
    if (ids->count > INT32_MAX) {
        return FAIL(keep->context, GRAPH_ERROR_DATA,
                    "there are more than 2^31 - 1 distinct ids; use a part of the data");
    }
    if (ids->count == range) {
        ranks->present = NULL;
        return GRAPH_OK;
    }
    TRY(NEW_HOST(keep, &ids->numbers, ids->count));
    int64_t *next = ids->numbers;
    for (int64_t word = 0; word < ranks->words; word++) {
        for (uint64_t bits = ranks->present[word]; bits != 0; bits &= bits - 1) {
            *next++ = ranks->least + 64 * word + __builtin_ctzll(bits);
        }
    }
    return GRAPH_OK;
}

static graph_status name_numbers(dictionary *names, int32_t *keys, int64_t count) {
    graph_context *context = names->memory->context;
#pragma omp parallel for num_threads(context_threads(context, count))
    for (int64_t at = 0; at < count; at++) {
        if (keys[at] >= 0) {
            char digits[NUMBER_BYTES];
            int64_t found =
                dictionary_find(names, (span){digits, format_integer(digits, keys[at])});
            keys[at] = found == NO_NAME ? keys[at] : (int32_t)~found;
        }
    }
    for (int64_t at = 0; at < count; at++) {
        if (keys[at] >= 0) {
            char digits[NUMBER_BYTES];
            int64_t number = 0;
            TRY(dictionary_add(names, (span){digits, format_integer(digits, keys[at])}, &number));
            keys[at] = (int32_t)~number;
        }
    }
    return context_poll(context);
}

static int compare_bytes(span left, span right) {
    int64_t longer = span_length(left) - span_length(right);
    int order = memcmp(left.at, right.at, (size_t)span_length(longer > 0 ? right : left));
    return order != 0 ? order : (longer > 0) - (longer < 0);
}

static span significant_digits(span integer) {
    while (integer.at < integer.end && *integer.at <= '0') {
        integer.at++;
    }
    return integer;
}

static int compare_names(const void *left, const void *right, void *names) {
    return compare_bytes(dictionary_name(names, *(const uint32_t *)left),
                         dictionary_name(names, *(const uint32_t *)right));
}

/* Breaks a tie of sort keys. Such integers have the same sign, or are both zero. */
static int compare_integers(const void *left, const void *right, void *names) {
    span first = dictionary_name(names, *(const uint32_t *)left);
    span second = dictionary_name(names, *(const uint32_t *)right);
    int64_t longer =
        span_length(significant_digits(first)) - span_length(significant_digits(second));
    int order = longer != 0 ? (longer > 0) - (longer < 0)
                            : compare_bytes(significant_digits(first), significant_digits(second));
    if (order == 0) {
        return compare_bytes(first, second);
    }
    return (*first.at == '-') == (order > 0) ? -1 : 1;
}

/* Flipping the sign bit makes unsigned order match signed order. Huge integers saturate. */
static uint64_t integer_sort_key(span integer) {
    int64_t value = *integer.at == '-' ? INT64_MIN : INT64_MAX;
    (void)scan_integer(integer.at, integer.end, &value);
    return (uint64_t)value ^ (uint64_t)1 << 63;
}

static uint64_t name_sort_key(span name, int64_t shared_prefix) {
    uint64_t key = 0;
    for (int64_t at = shared_prefix; at < shared_prefix + (int64_t)sizeof key; at++) {
        key = key << 8 | (at < span_length(name) ? (unsigned char)name.at[at] : 0);
    }
    return key;
}

/* Fills the sort keys, and says whether every name is an integer. */
static bool make_sort_keys(const dictionary *names, sort_buffer order) {
    bool integers = true;
    bool wholes = true;
    int64_t whole = 0;
    span first = dictionary_name(names, 0);
    int64_t shared_prefix = span_length(first);
    for (int64_t number = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        integers = integers && span_is_integer(name);
        wholes = wholes && span_to_whole(name, &whole);
        int64_t same = 0;
        while (same < shared_prefix && same < span_length(name) &&
               name.at[same] == first.at[same]) {
            same++;
        }
        shared_prefix = same;
    }
    for (int64_t number = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        if (integers) {
            order.keys[number] = integer_sort_key(name);
        } else if (wholes && span_to_whole(name, &whole)) {
            order.keys[number] = (uint64_t)whole ^ (uint64_t)1 << 63;
        } else {
            order.keys[number] = name_sort_key(name, shared_prefix);
        }
        order.values[number] = (uint32_t)number;
    }
    return integers;
}

static graph_status sort_names(dictionary *names, uint32_t **sorted) {
    sort_buffer buffers[2];
    for (int index = 0; index < 2; index++) {
        TRY(NEW_HOST(names->memory, &buffers[index].keys, names->count));
        TRY(NEW_HOST(names->memory, &buffers[index].values, names->count));
    }
    sort_buffer order = buffers[0];
    bool integers = make_sort_keys(names, order);
    host_sort(order, buffers[1], names->count);
    for (int64_t start = 0, end = 0; start < names->count; start = end) {
        while (end < names->count && order.keys[end] == order.keys[start]) {
            end++;
        }
        if (end - start > 1) {
            qsort_r(order.values + start, (size_t)(end - start), sizeof *order.values,
                    integers ? compare_integers : compare_names, names);
            TRY(context_poll(names->memory->context));
        }
    }
    scope_free(names->memory, order.keys);
    scope_free(names->memory, buffers[1].keys);
    scope_free(names->memory, buffers[1].values);
    *sorted = order.values;
    return GRAPH_OK;
}

graph_status ids_name_keys(dictionary *names, const key_columns *columns) {
    int64_t before = names->count;
    for (int column = 0; column < columns->count; column++) {
        for (int64_t start = 0; start < columns->length; start += STRIPE_KEYS) {
            int64_t left = columns->length - start;
            TRY(name_numbers(names, columns->keys[column] + start,
                             left < STRIPE_KEYS ? left : STRIPE_KEYS));
        }
    }
    int64_t added = names->count - before;
    TRY(columns->team ? team_sum(names->memory->context, columns->team, &added, 1) : GRAPH_OK);
    return added > 0 ? dictionary_share(names, columns->team) : GRAPH_OK;
}

static graph_status rank_names(scope *keep, dictionary *names, const key_columns *columns,
                               ranking *ranks, id_list *ids) {
    TRY(ids_name_keys(names, columns));
    uint32_t *sorted = NULL;
    TRY(sort_names(names, &sorted));
    TRY(NEW_HOST(names->memory, &ranks->of_name, names->count));
    for (int32_t rank = 0; rank < names->count; rank++) {
        ranks->of_name[sorted[rank]] = rank;
    }
    *ids = (id_list){.count = names->count};
    return select_names(keep, &(id_list){.offsets = names->offsets, .text = names->text},
                        (const int32_t *)sorted, ids);
}

typedef struct key_range {
    int64_t length;
    int32_t least;
    int32_t most;
} key_range;

static void widen_range(void *into, const void *other, int64_t count) {
    key_range *range = into;
    for (const key_range *part = other; count-- > 0; range++, part++) {
        range->length += part->length;
        range->least = part->least < range->least ? part->least : range->least;
        range->most = part->most > range->most ? part->most : range->most;
    }
}

graph_status ids_from_keys(scope *keep, dictionary *names, const key_columns *columns,
                           id_list *ids) {
    int threads = context_threads(keep->context, columns->length);
    int32_t least = INT32_MAX;
    int32_t most = -1;
    for (int column = 0; column < columns->count; column++) {
        const int32_t *keys = columns->keys[column];
#pragma omp parallel for num_threads(threads) reduction(min : least) reduction(max : most)
        for (int64_t at = 0; at < columns->length; at++) {
            least = keys[at] < least ? keys[at] : least;
            most = keys[at] > most ? keys[at] : most;
        }
    }
    key_range all = {columns->length, least, most};
    TRY(columns->team ? team_fold(keep->context, columns->team, &all, 1, sizeof all, widen_range)
                      : GRAPH_OK);
    ranking ranks = {.least = all.length > 0 ? all.least : 0};
    if (ranks.least >= 0 && all.most - ranks.least < BITS_PER_ENTRY * all.length + FREE_BITS) {
        TRY(rank_numbers(names->memory, keep, columns, all.most - ranks.least + 1, &ranks, ids));
    } else {
        TRY(rank_names(keep, names, columns, &ranks, ids));
    }
    ids->given = true;
    for (int column = 0; column < columns->count; column++) {
        TRY(context_poll(keep->context));
        rank_keys(ranks, columns->keys[column], columns->length, threads);
        scope_move(names->memory, keep, columns->keys[column]);
    }
    return GRAPH_OK;
}
