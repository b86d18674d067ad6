#include "io/detect/vocabulary.h"

#include "io/text/number.h"

enum {
    NAME_BYTES = 64, /* longer than any name that we know */
    MAX_WORDS = 8,
    SHORTEST_NOUN = 4
};

static const struct {
    column_meaning meaning;
    const char *words;
} MEANINGS[] = {
    {MEANS_SOURCE, "source src from origin sender"},
    {MEANS_TARGET, "target dst dest destination tgt trg to receiver recipient"},
    {MEANS_WEIGHT, "weight weights edgeweight"},
    {MEANS_AMOUNT, "w wt value val data count n num strength score similarity amount frequency "
                   "freq rating grade sign quantity qty volume flow capacity total probability "
                   "correlation confidence"},
    {MEANS_LENGTH, "distance distances dist dissimilarity length len cost duration delay latency "
                   "traveltime km kilometers kilometres meters metres mi miles hops ms seconds "
                   "minutes hours days pvalue pval rank"},
    {MEANS_ROW_NAME, "unnamed0"},
    {MEANS_ATTRIBUTE, "time timestamp timestamps ts t unixts unixtime datetime date year month "
                      "day timeset start end since created createdat type kind label name id key "
                      "index edgeid edgetype layer category class group color colour relation"},
};

/* The things that ids name. Two columns of different kinds have ids of their own. */
enum {
    NO_KIND = -1,
    KIND_ROW,
    KIND_COLUMN,
    KIND_PERSON
};

static const char *const KINDS[] = {
    [KIND_ROW] = "row",
    [KIND_COLUMN] = "col column",
    [KIND_PERSON] = ("user customer client member person author actor student patient passenger "
                     "subject employee "
                     "manager follower followee followed friend parent child winner loser"),
    ("item movie film product book isbn song track artist album game business article paper doc "
     "document citing cited course"),
    "word term token tag feature gene protein",
    "cell barcode sample",
    "node vertex neighbor neighbour",
};

/* A name's letters and digits, cut into words at punctuation and where the case rises. */
typedef struct name_words {
    char text[NAME_BYTES];
    int starts[MAX_WORDS + 1];
    int count;
} name_words;

static name_words split_words(span name) {
    name_words words = {0};
    int length = 0;
    bool in_word = false;
    for (const char *at = name.at; at < name.end && length < NAME_BYTES; at++) {
        bool kept = is_digit(*at) || is_lower(*at) || is_upper(*at) || *at & 0x80;
        if (kept && (!in_word || (is_upper(*at) && is_lower(at[-1]))) && words.count < MAX_WORDS) {
            words.starts[words.count++] = length;
        }
        if (kept) {
            words.text[length++] = *at;
        }
        in_word = kept;
    }
    words.starts[words.count] = length;
    return words;
}

/* The words from `first` up to `end`, run together. */
static span words_between(const name_words *words, int first, int end) {
    first = first > 0 ? first : 0;
    end = end < words->count ? end : words->count;
    return (span){words->text + words->starts[first], words->text + words->starts[end]};
}

static span all_words(const name_words *words) {
    return words_between(words, 0, words->count);
}

static span last_word(const name_words *words) {
    return words_between(words, words->count - 1, words->count);
}

/* Whether the text is one of `words`, perhaps followed by one of `suffixes`. */
static bool is_one_with_suffix(span text, const char *words, const char *suffixes) {
    for (const char *cut = text.end; cut > text.at; cut--) {
        if ((cut == text.end || span_is_one_of((span){cut, text.end}, suffixes)) &&
            span_is_one_of((span){text.at, cut}, words)) {
            return true;
        }
    }
    return false;
}

static column_meaning meaning_of_word(span text) {
    for (size_t i = 0; i < sizeof MEANINGS / sizeof *MEANINGS; i++) {
        bool is_end = MEANINGS[i].meaning == MEANS_SOURCE || MEANINGS[i].meaning == MEANS_TARGET;
        /* SNAP's ends are FromNodeId and ToNodeId. */
        if (is_one_with_suffix(text, MEANINGS[i].words,
                               is_end ? "id node nodeid vertex name index" : "")) {
            return MEANINGS[i].meaning;
        }
    }
    return MEANS_UNKNOWN;
}

/* A column that is named by a plural, such as "calls", counts those things. */
static bool is_plural(span word) {
    return span_length(word) > 3 && span_ends_with(word, "s") && !span_ends_with(word, "ss") &&
           !span_ends_with(word, "us");
}

/* A word for a length decides wherever it stands. Otherwise the last word does, then the first. */
static column_meaning meaning_of_words(const name_words *words) {
    for (int word = 0; word < words->count; word++) {
        if (meaning_of_word(words_between(words, word, word + 1)) == MEANS_LENGTH ||
            meaning_of_word(words_between(words, word, word + 2)) == MEANS_LENGTH) {
            return MEANS_LENGTH;
        }
    }
    span outer[] = {last_word(words), words_between(words, 0, 1)};
    for (size_t i = 0; i < sizeof outer / sizeof *outer; i++) {
        column_meaning meaning = meaning_of_word(outer[i]);
        if (meaning == MEANS_ATTRIBUTE) {
            return meaning;
        }
        if (meaning == MEANS_WEIGHT || meaning == MEANS_AMOUNT || is_plural(outer[i])) {
            return MEANS_QUANTITY;
        }
    }
    return MEANS_UNKNOWN;
}

column_meaning header_meaning(span name) {
    if (span_length(name) == 0) {
        return MEANS_ROW_NAME;
    }
    name_words words = split_words(name);
    column_meaning meaning = meaning_of_word(all_words(&words));
    return meaning != MEANS_UNKNOWN ? meaning : meaning_of_words(&words);
}

bool header_says_length(span name) {
    name_words words = split_words(name);
    for (int word = 0; word < words.count; word++) {
        if (span_is_one_of(words_between(&words, word, word + 1),
                           "distance distances dist length len")) {
            return true;
        }
    }
    return false;
}

bool header_excludes_strength(span name) {
    name_words words = split_words(name);
    return span_is_one_of(words_between(&words, 0, 1),
                          "distance distances dist dissimilarity length len km kilometers "
                          "kilometres meters metres miles");
}

bool header_excludes_length(span name) {
    name_words words = split_words(name);
    return header_meaning(name) != MEANS_LENGTH &&
           span_is_one_of(last_word(&words), "similarity strength score count frequency freq "
                                             "rating probability correlation confidence");
}

bool header_ends_in_time(span name) {
    name_words words = split_words(name);
    return span_is(last_word(&words), "time");
}

static int kind_of(span name) {
    name_words words = split_words(name);
    for (int kind = 0; kind < (int)(sizeof KINDS / sizeof *KINDS); kind++) {
        if (is_one_with_suffix(all_words(&words), KINDS[kind],
                               "id idx index name no nr num number")) {
            return kind;
        }
    }
    return NO_KIND;
}

span header_shared_stem(span first, span second) {
    if (span_length(first) < 2 || span_length(second) != span_length(first) ||
        span_is_number(first)) {
        return span_of("");
    }
    span stem = {first.at, first.end - 1};
    char endings[] = {first.end[-1], second.end[-1]};
    bool paired = span_equal(stem, (span){second.at, second.end - 1}) &&
                  span_is_one_of((span){endings, endings + sizeof endings},
                                 span_length(stem) > 1 ? "12 ab" : "12");
    return paired ? stem : span_of("");
}

/* Whether two names end in the same noun before "id", as "start_station_id" and "end_station_id"
 * do. */
static bool end_in_same_noun(span first, span second) {
    name_words left = split_words(first);
    name_words right = split_words(second);
    int64_t shared = (int64_t)strlen("id") + SHORTEST_NOUN;
    span one = all_words(&left);
    span other = all_words(&right);
    return span_length(one) >= shared && span_length(other) >= shared &&
           span_equal_any_case((span){one.end - shared, one.end},
                               (span){other.end - shared, other.end});
}

pair_meaning header_pair_meaning(span first, span second) {
    if (span_is(first, "query") && span_is(second, "match")) {
        return PAIR_DECLARED_SETS;
    }
    span stem = header_shared_stem(first, second);
    if (span_length(stem) > 0) {
        bool of_ids = header_ends_in_id(stem) || header_means_id(stem) || span_is(stem, "user");
        return of_ids ? PAIR_ONE_SET : PAIR_NUMBERED;
    }
    int kinds[] = {kind_of(first), kind_of(second)};
    if (kinds[0] == KIND_ROW && kinds[1] == KIND_COLUMN) {
        return PAIR_INDICES;
    }
    if (kinds[0] >= KIND_PERSON && kinds[1] >= KIND_PERSON) {
        return kinds[0] == kinds[1] ? PAIR_ONE_SET : PAIR_TWO_SETS;
    }
    if (!header_ends_in_id(first) || !header_ends_in_id(second) || header_means_id(first)) {
        return PAIR_NONE;
    }
    return end_in_same_noun(first, second) ? PAIR_ONE_SET : PAIR_UNSURE;
}

bool header_pair_is_reversed(span first, span second) {
    bool rated_by_second = span_starts_with(second, "user") || span_starts_with(second, "customer");
    return span_length(header_shared_stem(second, first)) > 0 ||
           (rated_by_second && header_pair_meaning(first, second) == PAIR_TWO_SETS);
}

bool header_could_name_ids(span name) {
    bool numbered = span_length(name) > 1 && span_has(span_of("12"), name.end[-1]);
    return header_meaning(name) != MEANS_ROW_NAME &&
           (numbered || kind_of(name) != NO_KIND || header_ends_in_id(name));
}

bool header_means_id(span name) {
    name_words words = split_words(name);
    return span_length(name) == 0 ||
           span_is_one_of(all_words(&words), "id unnamed0 row vertex node index barcode");
}

bool header_ends_in_id(span name) {
    name_words words = split_words(name);
    return span_is_one_of(last_word(&words), "id uid uuid") ||
           (span_ends_with(name, "id") && kind_of(name) != NO_KIND);
}

bool header_suits_ids(span name) {
    name_words words = split_words(name);
    return kind_of(name) != NO_KIND || span_is_one_of(last_word(&words), "name sku identifier") ||
           (words.count > 1 && span_is_one_of(last_word(&words), "no nr number code key idx"));
}

bool header_lists_vertices(span name) {
    name_words words = split_words(name);
    return span_length(name) > 0 &&
           (header_means_id(name) || header_ends_in_id(name) || header_suits_ids(name) ||
            span_is_one_of(last_word(&words),
                           "ids names nodes vertices source sources seed seeds") ||
            span_is_one_of(all_words(&words), "x v1"));
}

bool header_means_name(span name) {
    name_words words = split_words(name);
    span last = last_word(&words);
    return span_ends_with(last, "name") || span_is_one_of(last, "names title label symbol");
}

bool header_numbers_rows(span name) {
    name_words words = split_words(name);
    span text = all_words(&words);
    return span_starts_with(text, "unnamed0") ||
           (kind_of(name) != NO_KIND &&
            (span_ends_with(text, "number") || span_ends_with(text, "num")));
}

bool header_means_axis(span name) {
    name_words words = split_words(name);
    span stem = all_words(&words);
    while (stem.end > stem.at && is_digit(stem.end[-1])) {
        stem.end--;
    }
    return span_is_one_of(stem, "x y z t time timestamp year month day");
}

/* Whether the last word, apart from a unit or a datum, is one of `spellings`. So "route_long_name"
 * and "lat_error" are no coordinates. */
static bool names_coordinate(span name, const char *spellings) {
    name_words words = split_words(name);
    while (words.count > 1 &&
           span_is_one_of(last_word(&words),
                          "deg degrees dd dec decimal rad radians wgs84 n e north east \u00b0")) {
        words.count--;
    }
    return span_is_one_of(last_word(&words), spellings);
}

bool header_means_latitude(span name) {
    return names_coordinate(name, "lat latitude");
}

bool header_means_longitude(span name) {
    return names_coordinate(name, "lon long lng longitude");
}

static const char LABEL_WORDS[] = "label class target community cluster";

bool header_means_label(span name) {
    name_words words = split_words(name);
    return is_one_with_suffix(all_words(&words), LABEL_WORDS, "id");
}

bool header_starts_as_label(span name) {
    name_words words = split_words(name);
    return span_is_one_of(words_between(&words, 0, 1), LABEL_WORDS);
}

bool name_means_total(span name) {
    name_words words = split_words(name);
    return span_is_one_of(all_words(&words), "total totals grandtotal sum mean average");
}

bool is_missing_mark(span value) {
    return span_length(value) == 0 ||
           span_is_one_of(value, "na n/a #n/a <na> nan null \\N none ? -");
}

bool header_ends_with_names(span first, span last, int width) {
    return width > 2 && span_is(first, "vertex") && span_is(last, "name");
}
