#include "io/text/text_buffer.h"

#include "io/text/number.h"

#include <utf8proc.h>

enum {
    LONGEST_REFERENCE = 10, /* &#x10FFFF; */
    FIRST_LATIN_CODE = 0xA0
};

/* HTML's names for the characters from FIRST_LATIN_CODE to 0xFF. */
static const char LATIN_NAMES[] =
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn "
    "sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave "
    "Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml "
    "ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN "
    "szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave "
    "iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute "
    "ucirc uuml yacute thorn yuml";

graph_status text_buffer_add(const text_reader *text, text_buffer *buffer, span piece) {
    int64_t length = buffer->length + span_length(piece);
    if (length > MAX_LINE_BYTES) {
        return TEXT_FAIL(text, text->line,
                         "a value is longer than %d MiB; check that this is the right file",
                         MAX_LINE_BYTES >> 20);
    }
    if (length >= buffer->capacity) {
        TRY(RESIZE_HOST(text->memory, &buffer->bytes, 2 * length + 1));
        buffer->capacity = 2 * length + 1;
    }
    span_copy(buffer->bytes + buffer->length, piece);
    buffer->length = length;
    return GRAPH_OK;
}

/* The position of a word in a list, or -1. */
static int find_word(span word, const char *words) {
    span rest = span_of(words);
    for (int index = 0; rest.at < rest.end; index++) {
        if (span_equal(word, span_next_word(&rest))) {
            return index;
        }
    }
    return -1;
}

/* The character of a reference's digits, or 0 if there is none. */
static int32_t numbered_character(span digits) {
    static const char all_digits[] = "0123456789abcdef";
    int base = span_starts_with(digits, "x") ? 16 : 10;
    int32_t code = 0;
    for (digits.at += base == 16; digits.at < digits.end; digits.at++) {
        const char *digit = memchr(all_digits, lower_case(*digits.at), (size_t)base);
        if (!digit) {
            return 0;
        }
        code = code * base + (int32_t)(digit - all_digits);
    }
    return utf8proc_codepoint_valid(code) ? code : 0;
}

static int32_t referenced_character(span name) {
    if (span_starts_with(name, "#")) {
        return numbered_character((span){name.at + 1, name.end});
    }
    int markup = find_word(name, "amp lt gt quot apos");
    if (markup >= 0) {
        return "&<>\"'"[markup];
    }
    int latin = find_word(name, LATIN_NAMES);
    return latin >= 0 ? FIRST_LATIN_CODE + latin : 0;
}

/* No character is longer than a reference to it, so the text is rewritten in place. */
void text_buffer_decode(text_buffer *buffer) {
    int64_t kept = 0;
    for (int64_t next = 0; next < buffer->length;) {
        const char *at = buffer->bytes + next;
        int64_t left = buffer->length - next;
        size_t reach = (size_t)(left < LONGEST_REFERENCE ? left : LONGEST_REFERENCE);
        const char *end = *at == '&' ? memchr(at, ';', reach) : NULL;
        int32_t code = end ? referenced_character((span){at + 1, end}) : 0;
        if (code == 0) {
            buffer->bytes[kept++] = buffer->bytes[next++];
            continue;
        }
        kept += utf8proc_encode_char(code, (utf8proc_uint8_t *)buffer->bytes + kept);
        next += end + 1 - at;
    }
    buffer->length = kept;
}
