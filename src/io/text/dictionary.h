/* Numbers distinct names from 0, in the order that they are added. */
#ifndef GRAPH_SRC_IO_TEXT_DICTIONARY_H
#define GRAPH_SRC_IO_TEXT_DICTIONARY_H

#include "io/text/fields.h"

enum {
    NO_NAME = -1
};

/* Starts as {.memory = ...}. */
typedef struct dictionary {
    scope *memory;
    int64_t count;
    char *text;
    int64_t text_capacity;
    int64_t *offsets; /* count + 1 of them */
    uint64_t *slots;  /* 32 bits of a name's hash above its number + 1; 0 is free */
    int64_t slot_count;
} dictionary;

/* A name's number, or NO_NAME. Threads may look at once, while nothing is added. */
int64_t dictionary_find(const dictionary *names, span name);

/* Gives a name's number, after copying the name in if it is new. */
MUST_USE graph_status dictionary_add(dictionary *names, span name, int64_t *number);

/* The same for the true text of a field. */
MUST_USE graph_status dictionary_add_field(dictionary *names, text_field name, int64_t *number);

static inline span dictionary_name(const dictionary *names, int64_t number) {
    return (span){names->text + names->offsets[number], names->text + names->offsets[number + 1]};
}

#endif
