/* A hash table with open addressing and linear probing, kept at most half full. */
#include "io/text/dictionary.h"

#include "graph/runtime/team.h"

static const int64_t FIRST_SLOTS = 1024;

static uint64_t mix(uint64_t state) {
    state *= 0x9E3779B97F4A7C15;
    return state ^ state >> 29;
}

/* The seed is the dictionary's address, which differs from run to run, so that no file can be
 * crafted to collide. No result depends on the hash. */
static uint32_t hash_of(const dictionary *names, span name) {
    uint64_t state = mix((uintptr_t)names ^ (uint64_t)span_length(name));
    uint64_t word = 0;
    for (; span_length(name) >= (int64_t)sizeof word; name.at += sizeof word) {
        memcpy(&word, name.at, sizeof word);
        state = mix(mix(state ^ word));
    }
    for (word = 0; name.at < name.end; name.at++) {
        word = word << 8 | (unsigned char)*name.at;
    }
    return (uint32_t)(mix(mix(state ^ word)) >> 32);
}

static int64_t number_in(uint64_t slot) {
    return (int64_t)(uint32_t)slot - 1;
}

/* The slot that has the name, or the free one where it belongs. */
static uint64_t *probe(const dictionary *names, span name, uint32_t hash) {
    for (uint64_t at = hash;; at++) {
        uint64_t *slot = &names->slots[at & (uint64_t)(names->slot_count - 1)];
        if (*slot == 0 ||
            (*slot >> 32 == hash && span_equal(dictionary_name(names, number_in(*slot)), name))) {
            return slot;
        }
    }
}

int64_t dictionary_find(const dictionary *names, span name) {
    return names->count > 0 ? number_in(*probe(names, name, hash_of(names, name))) : NO_NAME;
}

static graph_status grow_slots(dictionary *names) {
    int64_t slot_count = names->slot_count > 0 ? 2 * names->slot_count : FIRST_SLOTS;
    uint64_t *slots = NULL;
    TRY(RESIZE_HOST(names->memory, &names->offsets, slot_count / 2 + 1));
    TRY(NEW_HOST(names->memory, &slots, slot_count));
    memset(slots, 0, (size_t)slot_count * sizeof *slots);
    uint64_t mask = (uint64_t)slot_count - 1;
    for (int64_t old = 0; old < names->slot_count; old++) {
        if (names->slots[old] != 0) {
            uint64_t at = names->slots[old] >> 32;
            while (slots[at & mask] != 0) {
                at++;
            }
            slots[at & mask] = names->slots[old];
        }
    }
    scope_free(names->memory, names->slots);
    names->offsets[0] = 0;
    names->slots = slots;
    names->slot_count = slot_count;
    return GRAPH_OK;
}

static graph_status append(dictionary *names, span name) {
    if (names->count == INT32_MAX) {
        return FAIL(names->memory->context, GRAPH_ERROR_DATA,
                    "there are more than 2^31 - 1 distinct ids; use a part of the data");
    }
    int64_t start = names->offsets[names->count];
    int64_t end = start + span_length(name);
    if (end >= names->text_capacity) {
        TRY(RESIZE_HOST(names->memory, &names->text, 2 * end + 1));
        names->text_capacity = 2 * end + 1;
    }
    memcpy(names->text + start, name.at, (size_t)span_length(name));
    names->offsets[++names->count] = end;
    return GRAPH_OK;
}

graph_status dictionary_add(dictionary *names, span name, int64_t *number) {
    if (2 * names->count >= names->slot_count) {
        TRY(grow_slots(names));
    }
    uint32_t hash = hash_of(names, name);
    uint64_t *slot = probe(names, name, hash);
    if (*slot == 0) {
        TRY(append(names, name));
        *slot = (uint64_t)hash << 32 | (uint64_t)names->count;
    }
    *number = number_in(*slot);
    return GRAPH_OK;
}

graph_status dictionary_add_field(dictionary *names, text_field name, int64_t *number) {
    scope scratch = scope_open(names->memory->context);
    span text;
    graph_status status = field_unescape(&scratch, name, &text);
    return scope_finish(&scratch,
                        status == GRAPH_OK ? dictionary_add(names, text, number) : status);
}

static graph_status add_names_ahead(scope *scratch, dictionary *names, const graph_team *team,
                                    int64_t distance) {
    graph_context *context = scratch->context;
    int64_t ours[2] = {names->count, names->count > 0 ? names->offsets[names->count] : 0};
    int64_t sizes[2];
    TRY(team_shift(context, team, distance, (graph_parcel){ours, sizeof ours},
                   (graph_parcel){sizes, sizeof sizes}));
    dictionary theirs = {.count = sizes[0]};
    TRY(NEW_HOST(scratch, &theirs.offsets, theirs.count + 1));
    TRY(NEW_HOST(scratch, &theirs.text, sizes[1]));
    theirs.offsets[0] = 0;
    const int64_t width = sizeof *theirs.offsets;
    TRY(team_shift(context, team, distance,
                   (graph_parcel){ours[0] > 0 ? names->offsets + 1 : NULL, ours[0] * width},
                   (graph_parcel){theirs.offsets + 1, sizes[0] * width}));
    TRY(team_shift(context, team, distance, (graph_parcel){names->text, ours[1]},
                   (graph_parcel){theirs.text, sizes[1]}));
    for (int64_t number = 0, added = 0; number < theirs.count; number++) {
        TRY(dictionary_add(names, dictionary_name(&theirs, number), &added));
    }
    return context_poll(context);
}

graph_status dictionary_share(dictionary *names, const graph_team *team) {
    for (int64_t distance = 1; team && distance < team->ranks; distance *= 2) {
        scope scratch = scope_open(names->memory->context);
        TRY(scope_finish(&scratch, add_names_ahead(&scratch, names, team, distance)));
    }
    return GRAPH_OK;
}
