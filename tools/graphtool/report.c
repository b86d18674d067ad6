#include "cli/typed_command.h"

#include "cli/utf8.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_printable(const char *text) {
    int length = 1;
    for (; *text && length > 0; text += length) {
        length = character_length(text);
    }
    return length > 0;
}

static void spell_argument(FILE *stream, const char *argument) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*argument && !argument[strspn(argument, plain)]) {
        fputs(argument, stream);
        return;
    }
    bool printable = is_printable(argument);
    fputs(printable ? "'" : "$'", stream);
    for (const char *at = argument; *at; at++) {
        if (!printable && !strchr(plain, *at)) {
            fprintf(stream, "\\%03o", (unsigned char)*at);
        } else if (*at == '\'') {
            fputs("'\\''", stream);
        } else {
            fputc(*at, stream);
        }
    }
    fputc('\'', stream);
}

char *spell_command(int argc, char **argv) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return NULL;
    }
    fputs(argv[0], stream);
    for (int index = 1; index < argc; index++) {
        fputc(' ', stream);
        spell_argument(stream, argv[index]);
    }
    fclose(stream);
    return text;
}
