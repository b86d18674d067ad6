/* Divides the rest of a plain file into a range of whole lines for each rank of a team. A rank
 * reads its range twice: first to count the lines, so that every message has the right line number,
 * and then to parse them. */
#include "io/text/text_range.h"

enum {
    SCAN_BYTES = 1 << 18
};

typedef struct range_facts {
    int64_t lines;
    int64_t has_quote;
} range_facts;

/* The first line that starts at `from` or later. Byte `from` - 1 must exist. */
static graph_status find_line_start(const byte_source *source, char *buffer, int64_t from,
                                    int64_t *start) {
    for (int64_t at = from - 1; at < source->size; at += SCAN_BYTES) {
        int64_t count = min64(SCAN_BYTES, source->size - at);
        TRY(source_read_at(source, at, buffer, count));
        const char *newline = memchr(buffer, '\n', (size_t)count);
        if (newline) {
            *start = at + (newline - buffer) + 1;
            return GRAPH_OK;
        }
    }
    *start = source->size;
    return GRAPH_OK;
}

static graph_status scan_range(const byte_source *source, char *buffer, const int64_t *bounds,
                               range_facts *facts) {
    for (int64_t at = bounds[0]; at < bounds[1]; at += SCAN_BYTES) {
        int64_t count = min64(SCAN_BYTES, bounds[1] - at);
        TRY(source_read_at(source, at, buffer, count));
        span bytes = {buffer, buffer + count};
        bool lacks_newline = at + count == source->size && bytes.end[-1] != '\n';
        facts->lines += count_newlines(bytes) + lacks_newline;
        facts->has_quote |= span_has(bytes, '"');
    }
    return GRAPH_OK;
}

graph_status text_take_range(text_reader *text, const graph_team *team, text_range *out) {
    byte_source *source = text->source;
    *out = (text_range){0};
    if (source->depth > 1 || text->bare_returns) {
        return GRAPH_OK;
    }
    /* The last block may end in a newline that the file lacks. */
    int64_t first =
        min64(source->size, text->current.start + (text->rest.at - text->current.bytes));
    int64_t bounds[2];
    char *buffer = NULL;
    TRY(NEW_HOST(text->memory, &buffer, SCAN_BYTES));
    for (int side = 0; side < 2; side++) {
        int64_t share = divide_up(source->size - first, team->ranks);
        bounds[side] = min64(source->size, first + share * (team->rank + side));
        TRY(bounds[side] > first ? find_line_start(source, buffer, bounds[side], &bounds[side])
                                 : GRAPH_OK);
    }
    range_facts own = {0};
    range_facts *all = NULL;
    TRY(scan_range(source, buffer, bounds, &own));
    TRY(team_collect(text->memory, team, &own, sizeof own, (void *)&all));
    int64_t before = 0;
    int64_t total = 0;
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        /* A quoted field may span lines, and only reading from the start shows where it does. */
        if (all[rank].has_quote && text->joins_quoted) {
            return GRAPH_OK;
        }
        before += rank < team->rank ? all[rank].lines : 0;
        total += all[rank].lines;
    }
    *out = (text_range){.is_taken = true, .lines = own.lines, .end_line = text->line + total};
    TRY(source_keep_range(source, bounds[0], bounds[1]));
    text->line += before;
    text->rest.at = text->rest.end;
    text->current.filled = text->current.whole = 0;
    text->current.last = text->next_ready = false;
    return GRAPH_OK;
}
