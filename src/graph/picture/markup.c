#include "graph/picture/markup.h"

#include <graph/text_file.h>

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    REPLACEMENT = 0xfffd
};

/* The caller frees `text`, even after a failure. */
static bool print_in_memory(markup_printer *print, const void *subject, char **text) {
    size_t size = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    locale_t before = uselocale(plain);
    FILE *page = open_memstream(text, &size);
    bool printed = false;
    if (page) {
        print(page, subject);
        printed = !ferror(page);
        printed = fclose(page) == 0 && printed;
    }
    uselocale(before);
    freelocale(plain);
    return printed;
}

graph_status markup_write(graph_context *context, const char *path, markup_printer *print,
                          const void *subject) {
    char *text = NULL;
    graph_status status = print_in_memory(print, subject, &text)
                              ? graph_text_write(context, path, text)
                              : FAIL(context, GRAPH_ERROR_MEMORY, "out of memory; free some");
    free(text);
    return status;
}

/* Moves past a character, or a byte that starts none. What cannot be shown, or is not allowed in
 * XML, gives REPLACEMENT. */
static int32_t next_character(const char **text) {
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text,
                                               (utf8proc_ssize_t)strnlen(*text, 4), &code);
    *text += length > 0 ? length : 1;
    bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0) || (code | 1) == 0x2029;
    return length <= 0 || is_control || (code | 1) == 0xffff ? REPLACEMENT : code;
}

static bool sets_direction(int32_t code) {
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void markup_text(FILE *page, const char *text, int most) {
    static const char marks[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (int count = 0; *text && count < most; count++) {
        const char *start = text;
        const char *mark = strchr(marks, *text);
        int32_t code = next_character(&text);
        if (mark || code == REPLACEMENT) {
            fputs(mark ? entities[mark - marks] : "\ufffd", page);
        } else if (!sets_direction(code)) {
            fwrite(start, 1, (size_t)(text - start), page);
        }
    }
    fputs(*text ? "\u2026" : "", page);
}

static double character_width(int32_t code) {
    if (code < 0x80) {
        if (strchr(" !',./:;I[\\]fijlt|", code)) {
            return 0.27;
        }
        if (strchr("\"()*-`r{}", code)) {
            return 0.34;
        }
        if (strchr("%@MWm", code)) {
            return 0.87;
        }
        return (code >= 'A' && code <= 'Z') || code == 'w' || code == '&' ? 0.7 : 0.55;
    }
    /* Accents and invisible marks take no column, and East Asian scripts and emoji take two. */
    static const double widths[] = {0, 0.57, 1};
    return code == REPLACEMENT ? 1 : widths[utf8proc_charwidth(code)];
}

double markup_width(const char *text, int most) {
    double width = 0;
    for (int count = 0; *text && count < most; count++) {
        width += character_width(next_character(&text));
    }
    return width + (*text ? 1 : 0);
}

void markup_count(FILE *page, int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int at = 0; at < length; at++) {
        fprintf(page, "%s%c", at > 0 && (length - at) % 3 == 0 ? "," : "", digits[at]);
    }
}

void markup_percent(FILE *page, double fraction) {
    if (isnan(fraction)) {
        fputs("\u2013", page);
    } else if (fraction > 0 && fraction < 0.001) {
        fputs("&lt;0.1%", page);
    } else if (fraction > 0.99 && fraction < 1) {
        fputs("&gt;99%", page);
    } else {
        fprintf(page, "%.*f%%", fraction > 0 && fraction < 0.0995 ? 1 : 0, 100 * fraction);
    }
}
