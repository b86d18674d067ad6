/* What the names in a header mean. Case and punctuation do not count, and a name such as
 * "travelTime" or "customer_id" is taken word by word. */
#pragma once

#include "io/text/span.h"

/* We write features that have no names as x0, x1 and so on. */
#define FEATURE_STEM "x"
#define FIRST_FEATURE_NAME FEATURE_STEM "0"

/* What a column of an edge list holds. */
typedef enum column_meaning {
    MEANS_UNKNOWN,
    MEANS_SOURCE,
    MEANS_TARGET,
    MEANS_WEIGHT,
    MEANS_AMOUNT,    /* "count" or "rating": the weight if no column is called that */
    MEANS_QUANTITY,  /* "calls" or "total_count": the weight if it follows the two ids */
    MEANS_LENGTH,    /* "distance" or "cost": a larger value is a weaker tie */
    MEANS_ROW_NAME,  /* the index that pandas and R write */
    MEANS_ATTRIBUTE, /* a time or a kind: known to be neither a weight nor a length */
} column_meaning;

column_meaning header_meaning(span name);

/* Whether a name has a word such as "distance" or "length", and not only a unit or "cost". */
bool header_says_length(span name);

/* Whether a name starts with a word such as "length" or "km". Other lengths, such as "duration" and
 * "call_length", may serve as strengths. */
bool header_excludes_strength(span name);

/* Whether a name ends in a word such as "similarity" or "count", which grow as two things get
 * closer, and has no word for a length. */
bool header_excludes_length(span name);

/* Whether a name's last word is "time", which may be a moment or a duration. */
bool header_ends_in_time(span name);

/* What two adjacent names say about the ids below them. */
typedef enum pair_meaning {
    PAIR_NONE,          /* nothing: they need not be ids */
    PAIR_NUMBERED,      /* "v1,v2" or "geneA,geneB": one set of ids, or else two features */
    PAIR_SOURCE_TARGET, /* one set of ids, wherever the two columns stand */
    PAIR_ONE_SET,       /* "follower,followee" or "node1,node2" */
    PAIR_INDICES,       /* "row,col": one set if the matrix is a graph's */
    PAIR_UNSURE,        /* "user_id,anime_id": ids of two things that may be of one kind */
    PAIR_DECLARED_SETS, /* two sets for certain, as under our own "query,match" */
    PAIR_TWO_SETS       /* "userId,movieId" */
} pair_meaning;

pair_meaning header_pair_meaning(span first, span second);

/* Whether the second name is that of the rows, as in "id_2,id_1" and "movieId,userId". */
bool header_pair_is_reversed(span first, span second);

/* Whether a name could be one of a pair, as "movieId" and "id_1" could, and "timestamp" not. */
bool header_could_name_ids(span name);

/* The part that "gene1" and "gene2" share, or nothing if the names are not numbered so. */
span header_shared_stem(span first, span second);

/* Whether a name is one that tables give to their rows' ids, such as "id" or "barcode", or none. */
bool header_means_id(span name);

/* Whether a name ends in the word "id", as "customer_id" and "PassengerId" do. */
bool header_ends_in_id(span name);

/* Whether a name, such as "patient" or "order_no", would suit ids if the values do. */
bool header_suits_ids(span name);

/* Whether a name could head a list of vertices, as "id", "user", "seeds" and R's "x" could. */
bool header_lists_vertices(span name);

/* Whether a name, such as "page_name" or "title", is that of a column of display names. */
bool header_means_name(span name);

/* Whether a name, such as "RowNumber" or pandas' "Unnamed: 0", is that of a serial number. */
bool header_numbers_rows(span name);

/* Whether a name is that of an axis, such as "x" or "year", whose values may well count up. */
bool header_means_axis(span name);

/* Whether a name has a word for that coordinate, as "stop_lat" and "decimalLongitude" do. */
bool header_means_latitude(span name);
bool header_means_longitude(span name);

/* Whether a name is one that tables give to their rows' labels, or starts with such a word. */
bool header_means_label(span name);
bool header_starts_as_label(span name);

/* Whether a row of this name sums the others up, as "Total" does. */
bool name_means_total(span name);

/* Whether a value is one of the usual marks for a missing one, or is empty. */
bool is_missing_mark(span value);

/* Whether a header of `width` names is that of our own tables of vertices, with the column that
 * --nodes adds. Those names are neither labels nor features, and some may be missing. */
bool header_ends_with_names(span first, span last, int width);
