/* The ids of a table's rows, and how a file's ids become indices.
 *
 * While a file is read, an id is a *key*: a plain number below 2^31 is its own key, and any other
 * id has the complement of its number in a dictionary. */
#pragma once

#include "io/text/dictionary.h"
#include "io/text/number.h"

/* The ids are names if `offsets` is set, else `numbers` if set, else `first`, `first` + 1, ... */
typedef struct id_list {
    int64_t count;
    int64_t first;
    int64_t *numbers;
    int64_t *offsets;
    char *text;
    bool given; /* a file listed them, so they are more than positions */
} id_list;

/* Gives an id's text. A number is formatted into `digits`, which has NUMBER_BYTES. */
span id_text(const id_list *ids, int64_t index, char *digits);

/* Writes an id as graph_table_row_id does, and gives -1 if the list has no such index. */
int64_t id_copy(const id_list *ids, int64_t index, char *text, size_t size);

/* Copies the ids at `count` positions into `keep`; with NULL for `positions`, the first ones.
 * The positions rise, unless the ids are names. */
MUST_USE graph_status ids_select(scope *keep, const id_list *ids, const int32_t *positions,
                                 int64_t count, id_list *out);

/* Copies the ids that `indices` use into `keep`, and makes the indices those of the copy. A
 * negative index stays as it is. */
MUST_USE graph_status ids_keep_used(scope *keep, const id_list *ids, int32_t *indices,
                                    int64_t count, id_list *out);

/* Scans a number that formats back to the same text, which "007" and "+7" do not. */
static inline const char *scan_plain_number(const char *at, const char *end, int64_t *key) {
    const char *stop = scan_digits(at, end, key);
    return stop && (*at != '0' || stop == at + 1) ? stop : NULL;
}

/* Columns of keys of one length, in the dictionary's scope. */
typedef struct key_columns {
    int count;
    int64_t length;
    int32_t *keys[2];
    /* If not NULL, the ids are those of all ranks' keys, and the ranks have shared their names. */
    const struct graph_team *team;
} key_columns;

/* Puts the plain numbers in the dictionary too, so that every key is that of a name. */
MUST_USE graph_status ids_name_keys(dictionary *names, const key_columns *columns);

/* Lists the ids that occur, by value if all are integers and else by bytes, and turns the keys, in
 * place, into indices of that list. The list and the columns end up in `keep`. */
MUST_USE graph_status ids_from_keys(scope *keep, dictionary *names, const key_columns *columns,
                                    id_list *ids);
