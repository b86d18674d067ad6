#include "graph/report/html.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The number of bytes of the printable UTF-8 character that `text` starts with, or 0. */
static int character_length(iconv_t decoder, const char *text) {
    uint32_t code = 0;
    char *input = (char *)text;
    char *output = (char *)&code;
    size_t left = strnlen(text, sizeof code);
    size_t room = sizeof code;
    iconv(decoder, &input, &left, &output, &room);
    bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
    return is_control || code > 0x10ffff ? 0 : (int)(input - text);
}

void html_text(FILE *page, iconv_t decoder, const char *text, int64_t most) {
    static const char marks[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    while (*text && most > 0) {
        int length = character_length(decoder, text);
        const char *mark = strchr(marks, *text);
        const char *spelling = mark ? entities[mark - marks] : "\xef\xbf\xbd";
        bool plain = length > 0 && !mark;
        size_t bytes = plain ? (size_t)length : strlen(spelling);
        fwrite(plain ? text : spelling, 1, bytes, page);
        most -= (int64_t)bytes;
        text += length > 0 ? length : 1;
    }
    fputs(*text ? "&hellip;" : "", page);
}

void html_count(FILE *page, int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int at = 0; at < length; at++) {
        fprintf(page, "%s%c", at > 0 && (length - at) % 3 == 0 ? "," : "", digits[at]);
    }
}

void html_percent(FILE *page, double fraction) {
    if (isnan(fraction)) {
        fputs("&ndash;", page);
    } else if (fraction > 0 && fraction < 0.0005) {
        fputs("&lt;0.1%", page);
    } else {
        fprintf(page, "%.1f%%", 100 * fraction);
    }
}

/* The first colours are chosen to be far apart. The rest step round the hues by the golden angle,
 * and cycle through three lightnesses. */
void html_colours(FILE *page, int64_t count) {
    static const char *const first[] = {"2f6fbd", "ee8420", "2e9e62", "d6404a", "8a5fc7", "1fb0c4",
                                        "e377b9", "8f5d3b", "b3b321", "1c3a70", "f2bc3a", "8c1f55"};
    static const int lightnesses[] = {62, 35, 48};
    int64_t chosen = sizeof first / sizeof *first;
    for (int64_t index = 0; index < count; index++) {
        if (index < chosen) {
            fprintf(page, ".c%d{color:#%s}", (int)index, first[index]);
        } else {
            fprintf(page, ".c%d{color:hsl(%.0f,62%%,%d%%)}", (int)index,
                    fmod(110 + 137.508 * (double)(index - chosen), 360), lightnesses[index % 3]);
        }
    }
    fprintf(page, ".c%d{color:#b4bac3}\n", (int)count);
}
