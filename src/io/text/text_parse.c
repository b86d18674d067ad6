#include "io/text/text_parse.h"

#include "io/text/text_range.h"

#include <math.h>
#include <stdio.h>

enum {
    CHUNKS = 128,          /* per block: enough to balance the threads while one reads ahead */
    CACHE_LINE_BYTES = 128 /* separates the chunks' notes, to avoid false sharing */
};

typedef struct parse_job {
    text_reader *text;
    const text_parser *parser;
    scope *keep;
    text_chunk *chunks;
    char *notes;
    size_t notes_stride;
    int64_t records;
    int64_t capacity;
    int64_t bad_line; /* or 0 */
} parse_job;

void chunk_record_fault(text_chunk *chunk, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = strlen(chunk->fault);
    vsnprintf(chunk->fault + length, sizeof chunk->fault - length, format, arguments);
    va_end(arguments);
    chunk->status = GRAPH_ERROR_DATA;
}

bool chunk_append(text_chunk *chunk, const void *item, size_t size) {
    chunk_list *list = &chunk->list;
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        chunk->status = scope_resize_host(&chunk->memory, &list->items, list->capacity, size);
    }
    if (chunk->status == GRAPH_OK) {
        memcpy((char *)list->items + (size_t)list->count++ * size, item, size);
    }
    return chunk->status == GRAPH_OK;
}

static graph_status resize_arrays(parse_job *job, int64_t capacity) {
    for (int index = 0; index < MAX_RECORD_ARRAYS; index++) {
        record_array field = job->parser->arrays[index];
        if (field.pointer) {
            TRY(scope_resize_host(job->keep, field.pointer, capacity, field.size));
        }
    }
    job->capacity = capacity;
    return GRAPH_OK;
}

/* Bounds a chunk's records, with one to spare for a record that a bad line began. */
static int64_t most_records(const text_parser *parser, span text, int64_t lines) {
    if (parser->per_line <= 1) {
        return lines;
    }
    int64_t backed = span_length(text) / parser->record_bytes + 1;
    return lines <= backed / parser->per_line ? lines * parser->per_line : backed;
}

/* Extrapolates from what was read to the whole file, since growing the arrays later would split
 * their huge pages. Capacity that goes unused is never touched, and is freed at the end. */
static int64_t estimate_capacity(const byte_source *source, int64_t needed) {
    static const double MAX_GROWTH = 256;
    double done = source_progress(source);
    return (int64_t)((double)needed * (done > 0 ? fmin(1.1 / done, MAX_GROWTH) : 1.5));
}

/* Cuts the rest of the block into chunks, and makes room for the records that each could have. */
static graph_status cut_block(parse_job *job, int threads) {
    text_reader *text = job->text;
    int64_t chunk_bytes = span_length(text->rest) / CHUNKS + 1;
    for (int index = 0; index < CHUNKS; index++) {
        const char *start = text->rest.at;
        text->rest.at +=
            chunk_bytes < span_length(text->rest) ? chunk_bytes : span_length(text->rest);
        span_next_line(&text->rest);
        job->chunks[index] = (text_chunk){.text = {start, text->rest.at},
                                          .notes = job->notes + index * job->notes_stride,
                                          .memory = scope_open(job->keep->context)};
    }
    int64_t lines[CHUNKS];
#pragma omp parallel for num_threads(threads)
    for (int index = 0; index < CHUNKS; index++) {
        span chunk = job->chunks[index].text;
        lines[index] = count_newlines(chunk) + text_lines_in(text, chunk) - 1;
    }
    int64_t needed = job->records;
    for (int index = 0; index < CHUNKS; index++) {
        job->chunks[index].line = text->line;
        job->chunks[index].first = needed;
        text->line += lines[index];
        needed += most_records(job->parser, job->chunks[index].text, lines[index]);
    }
    return needed > job->capacity ? resize_arrays(job, estimate_capacity(text->source, needed))
                                  : GRAPH_OK;
}

/* Stops on the first bad line, or on the line whose record is one more than `room`. */
static void parse_chunk(const parse_job *job, text_chunk *chunk, int64_t room) {
    const text_parser *parser = job->parser;
    memset(chunk->notes, 0, parser->notes_size);
    for (const char *at = chunk->text.at; at < chunk->text.end;) {
        if (parser->parse_plain && room == INT64_MAX) {
            at = parser->parse_plain(parser->format, chunk, at);
        }
        const char *start = at;
        at = at < chunk->text.end ? parser->parse_line(parser->format, chunk, at) : NULL;
        if (!at || chunk->count > room) {
            return;
        }
        chunk->line += text_lines_in(job->text, (span){start, at});
    }
}

static graph_status merge_chunk(parse_job *job, text_chunk *chunk, int64_t first_line) {
    const text_parser *parser = job->parser;
    int64_t room = parser->max_records - job->records;
    if (parser->too_many && !parser->team && chunk->count > room) {
        /* The chunk has too many records, so parse it again to find the first line in excess. */
        chunk->line = first_line;
        chunk->count = 0;
        parse_chunk(job, chunk, room);
        return TEXT_FAIL(job->text, chunk->line, "%s", parser->too_many);
    }
    if (chunk->status == GRAPH_ERROR_DATA) {
        job->bad_line = chunk->line;
        return TEXT_FAIL(job->text, chunk->line, "%s", chunk->fault);
    }
    TRY(chunk->status);
    TRY(parser->merge(parser->format, chunk, job->records));
    for (int index = 0; index < MAX_RECORD_ARRAYS && chunk->first > job->records; index++) {
        record_array field = parser->arrays[index];
        if (field.pointer) {
            char *array = NULL;
            memcpy(&array, field.pointer, sizeof array);
            memmove(array + job->records * field.size, array + chunk->first * field.size,
                    chunk->count * field.size);
        }
    }
    job->records += chunk->count;
    return GRAPH_OK;
}

static graph_status parse_block(parse_job *job) {
    int64_t line = job->text->line;
    int threads = context_threads(job->keep->context, span_length(job->text->rest));
    TRY(cut_block(job, threads));
    graph_status status = GRAPH_OK;
#pragma omp parallel num_threads(threads)
    {
#pragma omp master
        status = text_read_ahead(job->text);
#pragma omp for schedule(dynamic)
        for (int index = 0; index < CHUNKS; index++) {
            parse_chunk(job, &job->chunks[index], INT64_MAX);
        }
    }
    for (int index = 0; index < CHUNKS; index++) {
        text_chunk *chunk = &job->chunks[index];
        if (status == GRAPH_OK) {
            status = merge_chunk(job, chunk, line);
        }
        line = chunk->line;
        scope_close(&chunk->memory);
    }
    return status;
}

/* Parses one block in every `stride`, from number `turn` on, and counts the lines of the others. */
static graph_status parse_blocks(parse_job *job, int64_t turn, int64_t stride) {
    text_reader *text = job->text;
    TRY(text_refill(text));
    for (int64_t block = 0; span_length(text->rest) > 0; block++) {
        if (block % stride == turn) {
            TRY(parse_block(job));
        } else {
            text->line += count_newlines(text->rest) + text_lines_in(text, text->rest) - 1;
            text->rest.at = text->rest.end;
        }
        TRY(text_refill(text));
    }
    return GRAPH_OK;
}

/* Gives all ranks the message of the one that met the earliest bad line, if any did. */
static graph_status fail_on_first_bad_line(const parse_job *job) {
    graph_context *context = job->keep->context;
    const graph_team *team = job->parser->team;
    struct fault {
        int64_t line;
        char message[MESSAGE_BYTES];
    } own = {.line = job->bad_line ? job->bad_line : INT64_MAX}, *all = NULL;
    memcpy(own.message, context->error, sizeof own.message);
    context_clear_error(context);
    TRY(team_collect(job->text->memory, team, &own, sizeof own, (void *)&all));
    const struct fault *first = all;
    for (int64_t rank = 1; rank < team->ranks; rank++) {
        first = all[rank].line < first->line ? &all[rank] : first;
    }
    return first->line < INT64_MAX ? FAIL(context, GRAPH_ERROR_DATA, "%s", first->message)
                                   : GRAPH_OK;
}

/* A rank takes one range of a file in which it can seek. Any other file it reads from the start,
 * and the ranks take turns to parse a block. */
static graph_status parse_part(parse_job *job) {
    const text_parser *parser = job->parser;
    const graph_team *team = parser->team;
    text_range range;
    TRY(text_take_range(job->text, team, &range));
    TRY(resize_arrays(job, range.lines));
    graph_status status =
        range.is_taken ? parse_blocks(job, 0, 1) : parse_blocks(job, team->rank, team->ranks);
    TRY(job->bad_line ? GRAPH_OK : status);
    TRY(fail_on_first_bad_line(job));
    job->text->line = range.is_taken ? range.end_line : job->text->line;
    int64_t records = job->records;
    TRY(team_sum(job->keep->context, team, &records, 1));
    return parser->too_many && records > parser->max_records
               ? TEXT_FAIL(job->text, 0, "%s", parser->too_many)
               : GRAPH_OK;
}

graph_status text_parse(text_reader *text, scope *keep, const text_parser *parser,
                        int64_t *records) {
    parse_job job = {.text = text, .parser = parser, .keep = keep};
    job.notes_stride = (parser->notes_size / CACHE_LINE_BYTES + 2) * CACHE_LINE_BYTES;
    TRY(NEW_HOST(text->memory, &job.chunks, CHUNKS));
    TRY(scope_new_host(text->memory, &job.notes, CHUNKS, job.notes_stride));
    TRY(parser->team ? parse_part(&job) : parse_blocks(&job, 0, 1));
    *records = job.records;
    return resize_arrays(&job, job.records);
}
