/* Unicode's full conversion to lower case (section 3.13 of the standard). utf8proc has the mapping
 * of single characters, and two letters need more: the dotted capital I becomes two characters, and
 * a capital sigma has another form at the end of a word. */
#include "graph/matches/lower_case.h"

#include <utf8proc.h>

enum {
    DOTTED_CAPITAL_I = 0x130,
    COMBINING_DOT = 0x307,
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2
};

/* Unicode's property Case_Ignorable. utf8proc lacks the list of punctuation inside words. */
static bool is_case_ignorable(int32_t point) {
    static const int32_t inside_words[] = {'\'',   '.',    ':',    0xB7,   0x387,  0x55F,
                                           0x5F4,  0x2018, 0x2019, 0x2024, 0x2027, 0xFE13,
                                           0xFE52, 0xFE55, 0xFF07, 0xFF0E, 0xFF1A};
    for (size_t at = 0; at < sizeof inside_words / sizeof *inside_words; at++) {
        if (point == inside_words[at]) {
            return true;
        }
    }
    utf8proc_category_t category = utf8proc_category(point);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
           category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
           category == UTF8PROC_CATEGORY_SK;
}

/* Unicode's property Cased. Beyond the letters and whatever has another case, it holds for the two
 * ordinal indicators and for three alphabets of enclosed capitals. */
static bool is_cased(int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT) ||
           utf8proc_tolower(point) != utf8proc_toupper(point) || point == 0xAA || point == 0xBA ||
           (point >= 0x1F130 && point <= 0x1F149) || (point >= 0x1F150 && point <= 0x1F169) ||
           (point >= 0x1F170 && point <= 0x1F189);
}

static int32_t take_point(span *rest) {
    int32_t point = 0;
    rest->at += utf8proc_iterate((const uint8_t *)rest->at, span_length(*rest), &point);
    return point;
}

/* Whether a cased character comes before, and none after, passing over those that case ignores. */
static bool ends_a_word(const int32_t *before, int64_t count, span after) {
    while (count > 0 && is_case_ignorable(before[count - 1])) {
        count--;
    }
    if (count == 0 || !is_cased(before[count - 1])) {
        return false;
    }
    while (after.at < after.end) {
        int32_t point = take_point(&after);
        if (!is_case_ignorable(point)) {
            return !is_cased(point);
        }
    }
    return true;
}

int64_t decode_in_lower_case(span text, int32_t *out) {
    int64_t count = 0;
    while (text.at < text.end) {
        if (*text.at >= 'a' && *text.at <= 'z') { /* Most text needs no table. */
            out[count++] = (unsigned char)*text.at++;
            continue;
        }
        int32_t point = take_point(&text);
        bool is_final = point == CAPITAL_SIGMA && ends_a_word(out, count, text);
        out[count++] = is_final ? FINAL_SIGMA : utf8proc_tolower(point);
        if (point == DOTTED_CAPITAL_I) {
            out[count++] = COMBINING_DOT;
        }
    }
    return count;
}
