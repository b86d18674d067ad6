/* Finds what each community is about: the values of attributes, and the words of names, that its
 * members have more often than the other vertices.
 *
 * Values and words are both terms. A term is listed if enough members have it, if it is clearly
 * commoner among them, and if Dunning's log-likelihood ratio says that this is unlikely to be
 * chance. Terms are ranked by p log(p / q), for the shares p inside and q outside. A column of
 * quantities is listed by its mean instead. Each column costs one pass over the vertices. */
#include "graph/report/facts.h"

#include "io/text/dictionary.h"
#include "io/text/number.h"

#include <graph/attributes.h>

#include <math.h>
#include <utf8proc.h>

enum {
    LEAST_HOLDERS = 3,   /* Fewer members than this make no trait. */
    MOST_CATEGORIES = 64 /* Integers with more distinct values than this may be quantities. */
};

/* The share of the members that must have a value or a word. */
static const double LEAST_VALUE_SHARE = 0.1;
static const double LEAST_WORD_SHARE = 0.02;

/* A mean must differ from that of the other vertices by this many standard deviations, and by this
 * many standard errors. */
static const double LEAST_EFFECT = 0.5;
static const double LEAST_Z = 3.5;

typedef struct term_count {
    int32_t total;
    int32_t inside;      /* in the community that is being scored */
    int32_t last_holder; /* so that a word counts once in a name */
} term_count;

/* The terms of one source, listed for each vertex in the order of the communities' members. */
typedef struct term_lists {
    scope *memory;
    report_facts *facts;
    int32_t source;
    char *text; /* holds one vertex's value */
    int64_t text_size;
    dictionary terms;
    term_count *counts;
    int32_t *held; /* the terms of the members of the communities that are shown */
    int64_t held_count;
    int64_t capacity;               /* of both `counts` and `held` */
    int64_t starts[MOST_SHOWN + 1]; /* of each community in `held` */
} term_lists;

/* Of equal scores, the earlier stays ahead. */
static void keep_best(trait *list, const trait *candidate) {
    int at = LISTED_TRAITS;
    while (at > 0 && list[at - 1].score < candidate->score) {
        at--;
    }
    if (at < LISTED_TRAITS) {
        memmove(&list[at + 1], &list[at], (size_t)(LISTED_TRAITS - 1 - at) * sizeof *list);
        list[at] = *candidate;
    }
}

static int64_t spell_value(const term_lists *lists, int32_t vertex) {
    const graph_table *table = lists->facts->options.table;
    size_t size = (size_t)lists->text_size;
    if (lists->source == FROM_LABELS) {
        const int32_t *labels = graph_table_labels(table).data;
        return graph_table_class_name(table, labels[vertex], lists->text, size);
    }
    return lists->source == FROM_WORDS
               ? graph_table_row_name(table, vertex, lists->text, size)
               : graph_attributes_value(table, lists->source, vertex, lists->text, size);
}

/* A missing value is empty. */
static graph_status read_value(term_lists *lists, int32_t vertex, span *value) {
    int64_t length = spell_value(lists, vertex);
    if (length >= lists->text_size) {
        lists->text_size = 2 * length + 1;
        TRY(RESIZE_HOST(lists->memory, &lists->text, lists->text_size));
        spell_value(lists, vertex);
    }
    *value = (span){lists->text, length > 0 ? lists->text + length : lists->text};
    return GRAPH_OK;
}

static graph_status add_term(term_lists *lists, span text, int32_t vertex, bool is_shown) {
    int64_t known = lists->terms.count;
    if (known == lists->capacity || lists->held_count == lists->capacity) {
        lists->capacity = 2 * lists->capacity + 1024;
        TRY(RESIZE_HOST(lists->memory, &lists->counts, lists->capacity));
        TRY(RESIZE_HOST(lists->memory, &lists->held, lists->capacity));
    }
    /* A term that no community on the page has needs no count. */
    int64_t term = NO_NAME;
    if (is_shown) {
        TRY(dictionary_add(&lists->terms, text, &term));
    } else {
        term = dictionary_find(&lists->terms, text);
    }
    if (term == known) {
        lists->counts[term] = (term_count){.last_holder = -1};
    }
    if (term != NO_NAME && lists->counts[term].last_holder != vertex) {
        lists->counts[term].last_holder = vertex;
        lists->counts[term].total++;
        lists->held[lists->held_count] = (int32_t)term;
        lists->held_count += is_shown;
    }
    return GRAPH_OK;
}

/* The bytes of the letter, accent or digit that a text starts with, or 0. */
static int64_t word_character(span text) {
    utf8proc_int32_t code = 0;
    int64_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.at, span_length(text), &code);
    utf8proc_category_t kind = length > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CN;
    return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_ND ? length : 0;
}

/* Removes the next word from `rest`. A word may have a dot, an apostrophe or an ampersand inside
 * it, as in "example.org" and "AT&T", and an abbreviation such as "U.S." keeps its last dot. */
static span next_word(span *rest) {
    while (rest->at < rest->end && word_character(*rest) == 0) {
        rest->at++;
    }
    span word = {rest->at, rest->at};
    for (int64_t length = word_character(*rest); length > 0; length = word_character(*rest)) {
        rest->at += length;
        word.end = rest->at;
        rest->at += rest->at < rest->end && span_has(span_of(".'&"), *rest->at);
    }
    if (span_length(word) >= 3 && word.end[-2] == '.' && rest->at > word.end && *word.end == '.') {
        word.end++;
    }
    return word;
}

/* Numbers, initials, and particles such as "of" and "de" say nothing about a subject. */
static bool is_telling(span word) {
    int characters = 0;
    for (const char *at = word.at; at < word.end; at++) {
        characters += (*at & 0xc0) != 0x80;
    }
    /* One character of an East Asian script, which takes three bytes, is a word. */
    return (characters > 1 || span_length(word) > 2) && !span_is_number(word) &&
           !span_is(word, "the") && (characters > 3 || !is_lower(*word.at));
}

static graph_status add_vertex(term_lists *lists, int32_t vertex, bool is_shown) {
    span value;
    TRY(read_value(lists, vertex, &value));
    if (lists->source != FROM_WORDS) {
        return span_length(value) > 0 ? add_term(lists, value, vertex, is_shown) : GRAPH_OK;
    }
    while (value.at < value.end) {
        span word = next_word(&value);
        TRY(is_telling(word) ? add_term(lists, word, vertex, is_shown) : GRAPH_OK);
    }
    return GRAPH_OK;
}

static graph_status list_terms(term_lists *lists) {
    const report_facts *facts = lists->facts;
    const int32_t *vertices = graph_members_vertices(facts->members).data;
    for (int32_t index = 0; index < facts->shown; index++) {
        for (int64_t at = 0; at < facts->communities[index].size; at++) {
            TRY(add_vertex(lists, facts->communities[index].members[at], true));
        }
        lists->starts[index + 1] = lists->held_count;
    }
    for (int64_t at = facts->rows_shown; at < facts->rows; at++) {
        TRY(add_vertex(lists, vertices[at], false));
    }
    return GRAPH_OK;
}

/* The log-likelihood of `hits` in `trials`, at their own rate. */
static double log_likelihood(double hits, double trials) {
    double misses = trials - hits;
    return (hits > 0 ? hits * log(hits / trials) : 0) +
           (misses > 0 ? misses * log(misses / trials) : 0);
}

/* Gives 0 unless the term is a trait. `least_evidence` is a log-likelihood ratio. */
static double score_term(const term_lists *lists, term_count count, double size,
                         double least_evidence) {
    double others = (double)lists->facts->rows - size;
    double elsewhere = count.total - count.inside;
    double share = count.inside / size;
    if (share < (lists->source == FROM_WORDS ? LEAST_WORD_SHARE : LEAST_VALUE_SHARE)) {
        return 0;
    }
    /* The caller's labels are there to be compared with the communities, so they always come first,
     * by a score that no other trait reaches. */
    if (lists->source == FROM_LABELS) {
        return 100 + share;
    }
    double outside = (elsewhere + 0.5) / (others + 1);
    double evidence = log_likelihood(count.inside, size) + log_likelihood(elsewhere, others) -
                      log_likelihood(count.total, size + others);
    bool is_commoner = share > 1.5 * outside || share > outside + 0.2;
    bool is_trait = count.inside >= LEAST_HOLDERS && is_commoner && evidence > least_evidence;
    return is_trait ? share * log(share / outside) : 0;
}

static void keep_terms(term_lists *lists, int32_t index, double least_evidence) {
    community_facts *community = &lists->facts->communities[index];
    double size = (double)community->size;
    for (int64_t at = lists->starts[index]; at < lists->starts[index + 1]; at++) {
        lists->counts[lists->held[at]].inside++;
    }
    for (int64_t at = lists->starts[index]; at < lists->starts[index + 1]; at++) {
        term_count *count = &lists->counts[lists->held[at]];
        double score = score_term(lists, *count, size, least_evidence);
        if (score > 0) {
            trait found = {score, lists->source, .inside = count->inside / size,
                           .outside = (count->total - count->inside) /
                                      ((double)lists->facts->rows - size)};
            span text = dictionary_name(&lists->terms, lists->held[at]);
            memcpy(found.value, text.at, (size_t)fmin((double)span_length(text), NAME_SIZE - 1));
            keep_best(lists->source == FROM_WORDS ? community->words : community->values, &found);
        }
        count->inside = 0;
    }
}

static graph_status find_terms(term_lists *lists) {
    TRY(list_terms(lists));
    /* The more terms could have been listed, the more evidence each needs. */
    double candidates = 1;
    for (int64_t term = 0; term < lists->terms.count; term++) {
        candidates += lists->counts[term].total >= LEAST_HOLDERS;
    }
    for (int32_t index = 0; index < lists->facts->shown; index++) {
        keep_terms(lists, index, 2 + log(candidates));
    }
    return GRAPH_OK;
}

/* Welford's running mean and sum of squared deviations. */
typedef struct moments {
    double count;
    double mean;
    double squares;
} moments;

static void add_number(moments *sums, double number) {
    double deviation = number - sums->mean;
    sums->mean += deviation / ++sums->count;
    sums->squares += deviation * (number - sums->mean);
}

static graph_status find_means(term_lists *lists) {
    report_facts *facts = lists->facts;
    const int32_t *labels = graph_members_labels(facts->members).data;
    moments all = {0};
    moments each[MOST_SHOWN + 1] = {0};
    for (int32_t vertex = 0; vertex < facts->rows; vertex++) {
        span value;
        double number = 0;
        TRY(read_value(lists, vertex, &value));
        if (span_length(value) > 0 && scan_real(value.at, value.end, &number) && isfinite(number)) {
            add_number(&all, number);
            add_number(&each[labels[vertex] < facts->shown ? labels[vertex] : MOST_SHOWN], number);
        }
    }
    for (int32_t index = 0; index < facts->shown; index++) {
        moments own = each[index];
        double others = all.count - own.count;
        if (own.count < LEAST_HOLDERS || others == 0 || !(all.squares > 0)) {
            continue;
        }
        double outside = all.mean + (all.mean - own.mean) * own.count / others;
        double effect = fabs(own.mean - outside) / sqrt(all.squares / all.count);
        if (effect > LEAST_EFFECT && effect > LEAST_Z * sqrt(1 / own.count + 1 / others)) {
            /* The Kullback-Leibler divergence of two normal distributions. A term's score is a
             * part of such a divergence too, so the two can be ranked together. */
            trait found = {effect * effect / 2, lists->source, true, own.mean, outside, ""};
            keep_best(facts->communities[index].values, &found);
        }
    }
    return GRAPH_OK;
}

/* Integers may be codes, quantities or ids. They are taken for quantities too if they have many
 * values, unless nearly every vertex has its own. */
static graph_status search_source(term_lists *lists) {
    graph_attribute_type type =
        lists->source < 0 ? GRAPH_ATTRIBUTE_TEXT
                          : graph_attributes_type(lists->facts->options.table, lists->source);
    TRY(type == GRAPH_ATTRIBUTE_REAL ? GRAPH_OK : find_terms(lists));
    int64_t distinct = lists->terms.count;
    bool is_quantity = type == GRAPH_ATTRIBUTE_INTEGER && distinct > MOST_CATEGORIES &&
                       (double)distinct < 0.99 * (double)lists->held_count;
    return type == GRAPH_ATTRIBUTE_REAL || is_quantity ? find_means(lists) : GRAPH_OK;
}

graph_status find_traits(graph_context *context, report_facts *facts) {
    const graph_table *table = facts->options.table;
    int32_t names = graph_attributes_name_column(table);
    for (int32_t source = FROM_WORDS; source < graph_attributes_count(table); source++) {
        bool exists = source >= 0 && source != names;
        exists |= source == FROM_LABELS && graph_table_labels(table).rows > 0;
        exists |= source == FROM_WORDS && (names >= 0 || graph_table_has_ids(table));
        TRY(context_poll(context));
        scope scratch = scope_open(context);
        term_lists lists = {&scratch, facts, source, .terms = {.memory = &scratch}};
        TRY(scope_finish(&scratch, exists ? search_source(&lists) : GRAPH_OK));
    }
    return GRAPH_OK;
}
