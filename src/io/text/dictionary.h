/* Numbers distinct names from 0, in the order that they are added. */
#pragma once

#include "io/text/fields.h"

enum {
    NO_NAME = -1
};

/* Starts as {.memory = ...}, and must not be moved while in use: its address seeds the hash. */
typedef struct dictionary {
    scope *memory;
    int64_t count;
    char *text;
    int64_t text_capacity;
    int64_t *offsets; /* count + 1 of them */
    uint64_t *slots;  /* 32 bits of a name's hash above its number + 1; 0 is free */
    int64_t slot_count;
} dictionary;

/* Gives a name's number, or NO_NAME. Safe on several threads while nothing is being added. */
int64_t dictionary_find(const dictionary *names, span name);

/* Gives a name's number, after copying the name in if it is new. */
MUST_USE graph_status dictionary_add(dictionary *names, span name, int64_t *number);

/* Like dictionary_add, for a field whose doubled quotes must first be undone. */
MUST_USE graph_status dictionary_add_field(dictionary *names, text_field name, int64_t *number);

/* Adds the names of all other ranks of a team, which may be NULL. Those that it has keep their
 * numbers. */
struct graph_team;
MUST_USE graph_status dictionary_share(dictionary *names, const struct graph_team *team);

static inline span dictionary_name(const dictionary *names, int64_t number) {
    return (span){names->text + names->offsets[number], names->text + names->offsets[number + 1]};
}
