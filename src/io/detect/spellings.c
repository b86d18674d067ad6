#include "io/detect/spellings.h"

#include <stdlib.h>
#include <utf8proc.h>

static bool is_ascii(span name) {
    unsigned char bits = 0;
    for (const char *at = name.at; at < name.end; at++) {
        bits |= (unsigned char)*at;
    }
    return bits < 0x80;
}

/* Adds a name in Unicode's composed form, after `mapping`. Invalid UTF-8 is added unchanged. */
static graph_status add_mapped(dictionary *names, span name, utf8proc_option_t mapping,
                               int64_t *number) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)name.at, span_length(name),
                                           &mapped, mapping | UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (length == UTF8PROC_ERROR_NOMEM) {
        return FAIL(names->memory->context, GRAPH_ERROR_MEMORY,
                    "the host is out of memory; free some, or use a part of the data");
    }
    const char *text = (const char *)mapped;
    graph_status status =
        dictionary_add(names, length < 0 ? name : (span){text, text + length}, number);
    free(mapped);
    return status;
}

static bool has_leading_zero(span number) {
    number.at += span_length(number) > 0 && (*number.at == '-' || *number.at == '+');
    return span_length(number) > 1 && number.at[0] == '0' && is_digit(number.at[1]);
}

/* A whole number as plain digits, which may be spelled into `digits`; any other name as it is. */
static span plain_spelling(span name, char *digits) {
    int64_t whole = 0;
    if (span_is_integer(name) && !has_leading_zero(name)) {
        return (span){name.at + (*name.at == '+'), name.end};
    }
    return !has_leading_zero(name) && span_to_whole(name, &whole)
               ? (span){digits, format_integer(digits, whole)}
               : name;
}

static graph_status add_text(dictionary *canonical, span name, int64_t *number) {
    return is_ascii(name) ? dictionary_add(canonical, name, number)
                          : add_mapped(canonical, name, 0, number);
}

graph_status spellings_add_canonical(dictionary *canonical, span name, int64_t *number) {
    char digits[NUMBER_BYTES];
    return add_text(canonical, plain_spelling(name, digits), number);
}

/* Empties the dictionary, and returns its old contents. */
static dictionary take_names(dictionary *names) {
    dictionary old = *names;
    *names = (dictionary){.memory = old.memory};
    return old;
}

graph_status spellings_unguard(dictionary *names, char separator) {
    bool guarded = false;
    for (int64_t number = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        if (field_is_formula(name, separator)) {
            if (*name.at != '\'') {
                return GRAPH_OK;
            }
            guarded = true;
        }
    }
    if (!guarded) {
        return GRAPH_OK;
    }
    dictionary old = take_names(names);
    for (int64_t number = 0, added = 0; number < old.count; number++) {
        span name = dictionary_name(&old, number);
        name.at += field_is_formula(name, separator);
        TRY(dictionary_add(names, name, &added));
    }
    return GRAPH_OK;
}

/* What a set of names has that could give one name two spellings. */
typedef struct name_survey {
    bool all_numbers;
    bool odd_numbers; /* such as 1.0 and +1 */
    bool leading_zeros;
    bool unicode;
    bool final_points;
    bool upper_case;
    bool lower_case;
} name_survey;

static name_survey survey_names(const dictionary *names) {
    name_survey survey = {.all_numbers = true};
    for (int64_t number = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        char digits[NUMBER_BYTES];
        survey.all_numbers = survey.all_numbers && span_is_number(name);
        survey.odd_numbers =
            survey.all_numbers &&
            (survey.odd_numbers || !span_equal(plain_spelling(name, digits), name));
        survey.leading_zeros = survey.leading_zeros || has_leading_zero(name);
        survey.final_points = survey.final_points || span_ends_with(name, ".");
        for (const char *at = name.at; at < name.end; at++) {
            survey.unicode |= (unsigned char)*at >= 0x80;
            survey.upper_case |= is_upper(*at);
            survey.lower_case |= is_lower(*at);
        }
    }
    return survey;
}

static graph_status merge_equivalents(dictionary *names, const key_columns *columns, bool numbers) {
    graph_context *context = names->memory->context;
    dictionary canonical = {.memory = names->memory};
    int32_t *merged = NULL;
    TRY(NEW_HOST(names->memory, &merged, names->count));
    for (int64_t number = 0, added = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        TRY(numbers ? spellings_add_canonical(&canonical, name, &added)
                    : add_text(&canonical, name, &added));
        merged[number] = (int32_t)added;
        TRY(context_poll(context));
    }
    if (canonical.count == names->count) {
        return GRAPH_OK;
    }
    take_names(names);
    for (int64_t number = 0, added = 0; number < canonical.count; number++) {
        TRY(dictionary_add(names, dictionary_name(&canonical, number), &added));
    }
    for (int column = 0; column < columns->count; column++) {
        int32_t *keys = columns->keys[column];
        for (int64_t at = 0; at < columns->length; at++) {
            keys[at] = ~merged[~keys[at]];
        }
    }
    return GRAPH_OK;
}

/* Adds a name in lower case and plain letters, without a final point or leading zeros. */
static graph_status add_folded(dictionary *folded, span name, int64_t *number) {
    char lower[4 * NUMBER_BYTES];
    name.end -= span_length(name) > 1 && name.end[-1] == '.';
    if (!is_ascii(name) || span_length(name) > (int64_t)sizeof lower) {
        return add_mapped(folded, name, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT, number);
    }
    while (span_is_integer(name) && *name.at == '0' && span_length(name) > 1) {
        name.at++;
    }
    for (int64_t at = 0; at < span_length(name); at++) {
        lower[at] = lower_case(name.at[at]);
    }
    return dictionary_add(folded, (span){lower, lower + span_length(name)}, number);
}

static graph_status warn_of_lookalikes(reading *job, const dictionary *names, const char *things) {
    dictionary folded = {.memory = job->scratch};
    /* Up to the first pair of lookalikes, a name has the same number in both dictionaries. */
    for (int64_t number = 0, added = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        TRY(add_folded(&folded, name, &added));
        if (added != number) {
            reading_warn(job, 0, "'%s' and '%s' are two %s; if they are one, spell them alike",
                         span_excerpt(dictionary_name(names, added)).text, span_excerpt(name).text,
                         things);
            break;
        }
        TRY(context_poll(job->scratch->context));
    }
    return GRAPH_OK;
}

graph_status spellings_unify(reading *job, dictionary *names, const key_columns *columns,
                             const char *things) {
    name_survey survey = survey_names(names);
    bool may_merge = survey.odd_numbers || survey.unicode;
    if (!may_merge && !survey.leading_zeros && !survey.final_points &&
        !(survey.upper_case && survey.lower_case)) {
        return GRAPH_OK;
    }
    TRY(ids_name_keys(names, columns));
    TRY(may_merge ? merge_equivalents(names, columns, survey.all_numbers) : GRAPH_OK);
    return warn_of_lookalikes(job, names, things);
}

graph_status spellings_check_digits(reading *job, const dictionary *names) {
    enum {
        FIRST_ROUNDED_POWER = 11 /* Excel shows eleven digits whole */
    };
    for (int64_t number = 0; number < names->count; number++) {
        span name = dictionary_name(names, number);
        int64_t decimals = span_length(name) - (int64_t)strlen("1.E+17");
        int64_t power = 0;
        if (decimals > 0 && name.at[1] == '.' &&
            span_starts_with((span){name.end - 4, name.end}, "E+") && span_is_number(name) &&
            span_to_count((span){name.end - 2, name.end}, &power) && power >= FIRST_ROUNDED_POWER &&
            power > decimals) {
            return READ_FAIL(job,
                             "the id '%s' has lost its last digits, as long numbers do in a "
                             "spreadsheet; export the ids as text",
                             span_excerpt(name).text);
        }
    }
    return GRAPH_OK;
}
