#include "io/read/reading.h"

#include <stdio.h>

static const int64_t FIRST_CHUNK_BYTES = (int64_t)1 << 20;

graph_status reading_begin(call *frame, const char *path, reading *job) {
    REQUIRE(frame->context, path);
    job->scratch = &frame->scratch;
    job->keep = &frame->result;
    TRY(NEW_RESULT(frame, &job->table));
    snprintf(job->table->name, sizeof job->table->name, "%s", source_shown_path(path));
    snprintf(job->table->weights, sizeof job->table->weights, "none");
    return GRAPH_OK;
}

graph_status reading_run(const reading *job, const char *path, const char *member,
                         file_reader *read, void *state) {
    reading file = {
        .scratch = job->scratch, .keep = job->keep, .table = job->table, .options = job->options};
    file.text = (text_reader){.memory = job->scratch, .source = &file.source};
    graph_status status = source_open(job->scratch->context, path, member, &file.source);
    return source_close(&file.source, status == GRAPH_OK ? read(&file, state) : status);
}

void reading_without_file(reading *job, const char *name) {
    snprintf(job->source.name, sizeof job->source.name, "%s", name);
    job->text = (text_reader){.memory = job->scratch, .source = &job->source};
}

graph_status reading_open_text(reading *job) {
    return job->text.line > 0 ? GRAPH_OK : text_open(job->scratch, &job->source, &job->text);
}

/* The bytes that a header promised, and those of them that are kept. */
typedef struct load_state {
    int64_t promised;
    int64_t passed;
    int64_t wanted;
    int64_t capacity;
    int64_t filled;
    char *bytes;
} load_state;

static graph_status count_arrivals(reading *job, load_state *state, int64_t asked,
                                   int64_t arrived) {
    state->passed += arrived;
    if (arrived < asked) {
        return READ_FAIL(job,
                         "the file ends after %lld of the %lld bytes that its header promises; "
                         "download or write it again",
                         (long long)state->passed, (long long)state->promised);
    }
    return GRAPH_OK;
}

static graph_status skip_to(reading *job, load_state *state, int64_t position) {
    int64_t asked = position - state->passed;
    int64_t arrived = 0;
    TRY(source_skip(&job->source, asked, &arrived));
    return count_arrivals(job, state, asked, arrived);
}

static graph_status load_bytes(reading *job, scope *owner, load_state *state, int64_t count) {
    for (int64_t end = state->filled + count; state->filled < end;) {
        if (state->filled == state->capacity) {
            state->capacity +=
                min64(max64(state->filled, FIRST_CHUNK_BYTES), state->wanted - state->filled);
            TRY(RESIZE_HOST(owner, &state->bytes, state->capacity));
        }
        int64_t asked = min64(end, state->capacity) - state->filled;
        int64_t arrived = 0;
        TRY(source_read(&job->source, state->bytes + state->filled, asked, &arrived));
        state->filled += arrived;
        TRY(count_arrivals(job, state, asked, arrived));
    }
    return GRAPH_OK;
}

graph_status reading_load_stripe(reading *job, scope *owner, element_stripe stripe, size_t size,
                                 void *pointer) {
    load_state state = {0};
    if (__builtin_mul_overflow(stripe.lines * stripe.width, size, &state.promised)) {
        return READ_FAIL(job, "the header promises more than 2^63 bytes; write the file again");
    }
    state.wanted = stripe.lines * stripe.count * (int64_t)size;
    TRY(RESIZE_HOST(owner, &state.bytes, 0));
    for (int64_t line = 0; state.filled < state.wanted; line++) {
        TRY(skip_to(job, &state, (line * stripe.width + stripe.first) * (int64_t)size));
        TRY(load_bytes(job, owner, &state, stripe.count * (int64_t)size));
    }
    memcpy(pointer, &state.bytes, sizeof state.bytes);
    return skip_to(job, &state, state.promised);
}

graph_status reading_load(reading *job, scope *owner, int64_t count, size_t size, void *pointer) {
    return reading_load_stripe(job, owner, (element_stripe){1, count, 0, count}, size, pointer);
}

graph_status reading_check_shape(const reading *job, int64_t line, int64_t rows, int64_t cols) {
    if (rows > INT32_MAX || cols > INT32_MAX) {
        return TEXT_FAIL(&job->text, line,
                         "the matrix is %lld x %lld; give at most 2^31 - 1 rows and columns",
                         (long long)rows, (long long)cols);
    }
    return GRAPH_OK;
}

graph_status reading_check_column_options(reading *job) {
    const graph_read_options *options = &job->options;
    const char *format = job->table->format;
    const struct {
        const char *choice;
        const char *option;
        const char *format;
    } choices[] = {
        {strcmp(format, "h5ad") == 0 ? NULL : options->label_column, "--label-column", "table"},
        {options->id_column, "--id-column", "table"},
        {options->columns, "--columns", "table"},
        {options->drop_columns, "--drop-columns", "table"},
        {options->ends, "--ends", "edges"},
        {options->triplets, "--triplets", "edges"},
    };
    /* A second matrix is read with the options of the first, and may be in another format. */
    for (size_t i = 0; i < sizeof choices / sizeof *choices && !options->like; i++) {
        if (choices[i].choice && !span_is(span_of(choices[i].choice), "none") &&
            strcmp(format, choices[i].format) != 0) {
            return READ_FAIL(job, "is read as %s, and %s is for the format '%s'; leave it out",
                             format, choices[i].option, choices[i].format);
        }
    }
    return GRAPH_OK;
}

/* A header's quoted field may have line breaks, which are NULs by now. They become spaces. */
static char *copy_as_one_line(char *to, span name) {
    for (; name.at < name.end; name.at++) {
        if (*name.at != '\r') {
            *to++ = (char)(*name.at == '\0' ? ' ' : *name.at);
        }
    }
    return to;
}

graph_status reading_add_column(reading *job, text_field name, graph_column_role role) {
    graph_table *table = job->table;
    span text;
    TRY(field_unescape(job->scratch, name, &text));
    int64_t start = table->column_names_bytes;
    table->column_names_bytes += span_length(text) + 1;
    TRY(grow_to_hold(job->keep, &table->column_names, start, table->column_names_bytes, 1));
    TRY(grow_to_hold(job->keep, &table->columns, table->column_count, table->column_count + 1,
                     sizeof *table->columns));
    *copy_as_one_line(table->column_names + start, text) = '\0';
    table->columns[table->column_count++] = (table_column){start, role};
    return GRAPH_OK;
}

void reading_warn(reading *job, int64_t line, const char *format, ...) {
    graph_table *table = job->table;
    if (table->warning_count < MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        text_format_message(&job->text, line, table->warnings[table->warning_count++], format,
                            arguments);
        va_end(arguments);
    }
}

void reading_note_ambiguity(reading *job, int64_t line, const char *format, ...) {
    if (!job->table->ambiguity[0]) {
        va_list arguments;
        va_start(arguments, format);
        text_format_message(&job->text, line, job->table->ambiguity, format, arguments);
        va_end(arguments);
    }
}

void reading_note_length_fault(reading *job, int64_t line, const char *format, ...) {
    if (!job->table->length_fault[0]) {
        va_list arguments;
        va_start(arguments, format);
        text_format_message(&job->text, line, job->table->length_fault, format, arguments);
        va_end(arguments);
    }
}

graph_status reading_note_ambiguous_column(reading *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_message(&job->text, 0, job->table->ambiguity, format, arguments);
    va_end(arguments);
    job->table->weights_ambiguous = true;
    return job->options.expect == GRAPH_EXPECT_FEATURES
               ? FAIL(job->scratch->context, GRAPH_ERROR_DATA, "%s", job->table->ambiguity)
               : GRAPH_OK;
}

bool reading_chose_weights(const reading *job) {
    return job->options.weights && !span_is_one_of(span_of(job->options.weights), "none abs");
}

bool reading_wants_values_as_written(const reading *job) {
    return !job->options.weights || reading_wants_weights(job, "abs");
}

bool reading_wants_weights(const reading *job, const char *word) {
    return job->options.weights && span_is(span_of(job->options.weights), word);
}
