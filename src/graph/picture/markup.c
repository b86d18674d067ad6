#include "graph/picture/markup.h"

#include <graph/text_file.h>

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REPLACEMENT = 0xfffd
};

/* The caller frees `text`, even after a failure. */
static bool print_in_memory(markup *page, markup_printer *print, const void *subject, char **text) {
    size_t size = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    locale_t before = uselocale(plain);
    page->out = open_memstream(text, &size);
    bool printed = false;
    if (page->out) {
        print(page, subject);
        printed = !ferror(page->out);
        printed = fclose(page->out) == 0 && printed;
    }
    uselocale(before);
    freelocale(plain);
    return printed;
}

graph_status markup_write(graph_context *context, const char *path, markup_printer *print,
                          const void *subject) {
    markup page = {.decoder = iconv_open("UCS-4LE", "UTF-8")};
    if ((intptr_t)page.decoder == -1) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "iconv cannot start; free some memory");
    }
    char *text = NULL;
    graph_status status = print_in_memory(&page, print, subject, &text)
                              ? graph_text_write(context, path, text)
                              : FAIL(context, GRAPH_ERROR_MEMORY, "out of memory; free some");
    free(text);
    iconv_close(page.decoder);
    return status;
}

/* Moves past a character, or a byte that starts none. What cannot be shown, or is not allowed in
 * XML, gives REPLACEMENT. */
static uint32_t next_character(const markup *page, const char **text) {
    uint32_t code = 0;
    char *input = (char *)*text;
    char *output = (char *)&code;
    size_t left = strnlen(input, sizeof code);
    size_t room = sizeof code;
    iconv(page->decoder, &input, &left, &output, &room);
    *text = input > *text ? input : *text + 1;
    bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0) || (code | 1) == 0x2029;
    return is_control || (code | 1) == 0xffff || code > 0x10ffff ? REPLACEMENT : code;
}

static bool sets_direction(uint32_t code) {
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void markup_text(const markup *page, const char *text, int most) {
    static const char marks[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (int count = 0; *text && count < most; count++) {
        const char *start = text;
        const char *mark = strchr(marks, *text);
        uint32_t code = next_character(page, &text);
        if (mark || code == REPLACEMENT) {
            fputs(mark ? entities[mark - marks] : "\ufffd", page->out);
        } else if (!sets_direction(code)) {
            fwrite(start, 1, (size_t)(text - start), page->out);
        }
    }
    fputs(*text ? "\u2026" : "", page->out);
}

static double character_width(uint32_t code) {
    if (code < 0x80) {
        if (strchr(" !',./:;I[\\]fijlt|", (int)code)) {
            return 0.27;
        }
        if (strchr("\"()*-`r{}", (int)code)) {
            return 0.34;
        }
        if (strchr("%@MWm", (int)code)) {
            return 0.87;
        }
        return (code >= 'A' && code <= 'Z') || code == 'w' || code == '&' ? 0.7 : 0.55;
    }
    bool is_accent = (code >= 0x300 && code < 0x370) || (code >= 0xfe00 && code < 0xfe10);
    if (is_accent || sets_direction(code) || (code >= 0x200b && code <= 0x200f)) {
        return 0;
    }
    /* From the symbols on, most characters are square: East Asian scripts and emoji. */
    return code >= 0x2190 ? 1 : 0.57;
}

double markup_width(const markup *page, const char *text, int most) {
    double width = 0;
    for (int count = 0; *text && count < most; count++) {
        width += character_width(next_character(page, &text));
    }
    return width + (*text ? 1 : 0);
}

void markup_count(const markup *page, int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int at = 0; at < length; at++) {
        fprintf(page->out, "%s%c", at > 0 && (length - at) % 3 == 0 ? "," : "", digits[at]);
    }
}

void markup_percent(const markup *page, double fraction) {
    if (isnan(fraction)) {
        fputs("\u2013", page->out);
    } else if (fraction > 0 && fraction < 0.001) {
        fputs("&lt;0.1%", page->out);
    } else if (fraction > 0.99 && fraction < 1) {
        fputs("&gt;99%", page->out);
    } else {
        fprintf(page->out, "%.*f%%", fraction > 0 && fraction < 0.0995 ? 1 : 0, 100 * fraction);
    }
}
