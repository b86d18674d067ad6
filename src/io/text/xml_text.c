#include "io/text/xml_text.h"

/* The bytes of a character at the start of the text that XML forbids, or 0. */
static int forbidden_length(span text) {
    unsigned char byte = (unsigned char)*text.at;
    if (byte < ' ') {
        return byte != '\t' && byte != '\n' && byte != '\r';
    }
    bool is_noncharacter = byte == 0xEF && (span_starts_with(text, "\xEF\xBF\xBE") ||
                                            span_starts_with(text, "\xEF\xBF\xBF"));
    return is_noncharacter ? 3 : 0;
}

bool xml_can_hold(span text) {
    for (span rest = text; rest.at < rest.end; rest.at++) {
        if (forbidden_length(rest) > 0) {
            return false;
        }
    }
    return span_is_utf8(text);
}

/* Tabs and line breaks are escaped because a parser would turn some of them into spaces. */
char *xml_escape(char *at, span text, char unused) {
    static const char *const escapes[] = {
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;"};
    (void)unused;
    while (text.at < text.end) {
        unsigned char byte = (unsigned char)*text.at;
        int forbidden = forbidden_length(text);
        if (forbidden > 0) {
            at = stpcpy(at, "\xEF\xBF\xBD");
        } else if (byte < sizeof escapes / sizeof *escapes && escapes[byte]) {
            at = stpcpy(at, escapes[byte]);
        } else {
            *at++ = *text.at;
        }
        text.at += forbidden > 0 ? forbidden : 1;
    }
    return at;
}
