#include "graphtool/report.h"

#include <iconv.h>
#include <string.h>

enum {
    MOST_ENTRIES = 64 /* more keys than any summary has, and more warnings than a page shows */
};

/* Whether a text is UTF-8 without control characters, whatever the locale. */
static bool is_printable(const char *text) {
    iconv_t decoder = iconv_open("UCS-4LE", "UTF-8");
    if ((intptr_t)decoder == -1) {
        return false;
    }
    char *input = (char *)text;
    bool printable = true;
    for (size_t left = strlen(text); left > 0 && printable;) {
        uint32_t code = 0;
        char *output = (char *)&code;
        size_t room = sizeof code;
        iconv(decoder, &input, &left, &output, &room);
        printable = code >= ' ' && (code < 0x7f || code >= 0xa0) && code <= 0x10ffff;
    }
    iconv_close(decoder);
    return printable;
}

/* Writes an argument as it is, in single quotes, or as $'...' with octal escapes. */
static void quote_argument(FILE *stream, const char *argument) {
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

char *quote_command(int argc, char **argv) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return NULL;
    }
    fputs(argv[0], stream);
    for (int index = 1; index < argc; index++) {
        fputc(' ', stream);
        quote_argument(stream, argv[index]);
    }
    fclose(stream);
    return text;
}

void record_seconds(run_record *record, const char *step, double seconds) {
    for (int at = 0; at < MOST_TIMINGS; at++) {
        if (!record->timings[at].step || strcmp(record->timings[at].step, step) == 0) {
            record->timings[at] = (graph_report_timing){step, seconds};
            return;
        }
    }
}

graph_status report_write(job *run, const run_record *record, const char *path,
                          const graph_csr *graph, const graph_partition *communities,
                          graph_report_options subject) {
    const char *warnings[MOST_ENTRIES + 1] = {0};
    for (int at = 0; at < MOST_ENTRIES; at++) {
        warnings[at] =
            json_string_value(json_array_get(json_object_get(run->summary, "warnings"), at));
    }
    graph_report_entry entries[MOST_ENTRIES + 1] = {0};
    summary_number numbers[MOST_ENTRIES];
    int count = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(run->summary, key, value) {
        if (!json_is_array(value) && !json_is_object(value) && count < MOST_ENTRIES) {
            entries[count] = (graph_report_entry){key, summary_spell(value, &numbers[count])};
            count++;
        }
    }
    subject.size = sizeof subject;
    subject.program = "graphtool";
    subject.command = record->command ? record->command : "";
    subject.timings = record->timings;
    subject.warnings = warnings;
    subject.summary = entries;
    progress_erase(&run->bar);
    return graph_report_write(run->context, path, graph, communities, &subject);
}
