#include "io/edge_layout.h"

/* The sample, and what has been made of it so far. */
typedef struct edge_sample {
    const row_sample *all;
    const cell_row *names; /* the header; with none, a row of no cells */
    int first_edge;        /* the row after the header */
} edge_sample;

static const cell_row NO_NAMES;

static bool has_same_shape(const cell_row *row, const cell_row *other) {
    for (int index = 0; index < row->count; index++) {
        if (span_length(cell_text(row, index)) == 0 ||
            span_is_number(cell_text(row, index)) != span_is_number(cell_text(other, index))) {
            return false;
        }
    }
    return row->count == other->count;
}

static bool is_all_words(const cell_row *row) {
    for (int column = 0; column < row->count; column++) {
        if (span_is_number(cell_text(row, column))) {
            return false;
        }
    }
    return true;
}

/* "node1,node2" is a header unless the rows below have such ids too. */
static bool has_paired_names(const row_sample *seen, int row) {
    int ends[2];
    span stem = header_find_pair(&seen->rows[row].cells, ends);
    if (span_length(stem) == 0 || !is_all_words(&seen->rows[row].cells)) {
        return false;
    }
    for (int index = row + 1; index < seen->count; index++) {
        for (int end = 0; end < 2; end++) {
            span id = cell_text(&seen->rows[index].cells, ends[end]);
            if (span_length(id) >= span_length(stem) &&
                span_equal((span){id.at, id.at + span_length(stem)}, stem)) {
                return false;
            }
        }
    }
    return row + 1 < seen->count || header_find(&seen->rows[row].cells, MEANS_WEIGHT) != NO_COLUMN;
}

/* Below the first row, "from to" may be an edge between words: then the rows above are edges too,
 * and not a title. */
static int find_named_header(const row_sample *seen) {
    for (int index = 0; index < seen->count && index <= MAX_TITLE_ROWS; index++) {
        bool named = header_names_ends(&seen->rows[index].cells);
        if (named || has_paired_names(seen, index)) {
            const cell_row *edge = &seen->rows[index + 1 < seen->count ? index + 1 : index].cells;
            bool set_apart = named && index == 1 && seen->rows[1].line > seen->rows[0].line + 1;
            for (int above = 0; above < index && !set_apart; above++) {
                if (has_same_shape(&seen->rows[above].cells, edge)) {
                    return NO_ROW;
                }
            }
            return index;
        }
    }
    return NO_ROW;
}

static bool is_all_numbers_below(const row_sample *seen, int column) {
    for (int index = 1; index < seen->count; index++) {
        if (!span_is_number(cell_text(&seen->rows[index].cells, column))) {
            return false;
        }
    }
    return seen->count > 1;
}

/* Whether the first row is all words, and stands above numeric ids or weights. */
static bool opens_with_words(const row_sample *seen) {
    const cell_row *first = &seen->rows[0].cells;
    int weight = header_find(first, MEANS_WEIGHT);
    return first->count >= 2 && is_all_words(first) &&
           ((is_all_numbers_below(seen, 0) && is_all_numbers_below(seen, 1)) ||
            (first->count > 2 && is_all_numbers_below(seen, 2)) ||
            (weight != NO_COLUMN && is_all_numbers_below(seen, weight)));
}

/* pandas leaves its index unnamed, and the other columns count from 0 and then have names. Any
 * other row with an empty first cell is an edge that lacks its source. */
static bool names_an_index(const cell_row *row) {
    bool counts = true;
    for (int column = 1; column < row->count && column < MAX_CELLS; column++) {
        int64_t number = 0;
        counts = counts && span_to_count(cell_text(row, column), &number) && number == column - 1;
        if (!counts && span_is_number(cell_text(row, column))) {
            return false;
        }
    }
    return row->count > 2 && header_meaning(cell_text(row, 0)) == MEANS_ROW_NAME;
}

static int find_header(reading *job, const row_sample *seen) {
    if (job->options.header == GRAPH_HEADER_NO || seen->count == 0) {
        return NO_ROW;
    }
    int named = find_named_header(seen);
    if (named > 0) {
        reading_warn(job, seen->rows[named].line,
                     "this is the header; the lines above are skipped");
        return named;
    }
    const cell_row *first = &seen->rows[0].cells;
    if (job->options.header == GRAPH_HEADER_YES || names_an_index(first) ||
        header_names_ends(first)) {
        return 0;
    }
    bool paired = named == 0;
    bool words = opens_with_words(seen);
    if (paired != words && header_find(first, MEANS_WEIGHT) == NO_COLUMN) {
        reading_warn(job, seen->rows[0].line,
                     "taken as a header; if it is an edge, use --header no");
    }
    return paired || words ? 0 : NO_ROW;
}

static void find_names(reading *job, edge_layout *layout, edge_sample *seen) {
    const row_sample *all = seen->all;
    /* Only a comment that is as wide as the rows names their columns, and then no header follows.
     */
    bool named_above = header_names_ends(&all->comment_names) &&
                       all->comment_names.count == all->rows[0].cells.count;
    bool settled = named_above && job->options.header == GRAPH_HEADER_AUTO &&
                   !header_names_ends(&all->rows[0].cells);
    int header = settled ? NO_ROW : find_header(job, all);
    layout->has_header = header != NO_ROW;
    seen->first_edge = header + 1;
    seen->names = named_above ? &all->comment_names : &NO_NAMES;
    layout->columns = all->count > 0 ? all->rows[0].cells.count : 2;
    if (layout->has_header) {
        seen->names = &all->rows[header].cells;
        layout->columns = seen->names->count;
    }
}

static graph_status find_ends(const text_reader *text, const edge_sample *seen,
                              edge_layout *layout) {
    const cell_row *names = seen->names;
    if (header_names_ends(names)) {
        layout->ends[0] = header_find(names, MEANS_SOURCE);
        layout->ends[1] = header_find(names, MEANS_TARGET);
        return GRAPH_OK;
    }
    /* A pair further right, as in "u,v,score1,score2", is more likely two values. */
    if (span_length(header_find_pair(names, layout->ends)) > 0 &&
        (layout->ends[0] < 2 || layout->ends[1] < 2)) {
        return GRAPH_OK;
    }
    bool indexed = names->count > 2 && header_meaning(cell_text(names, 0)) == MEANS_ROW_NAME;
    for (int end = 0; end < 2; end++) {
        layout->ends[end] = indexed + end;
        if (header_meaning(cell_text(names, indexed + end)) == MEANS_WEIGHT) {
            return TEXT_FAIL(text, seen->all->rows[seen->first_edge - 1].line,
                             "the header does not show which two columns are the vertices; call "
                             "them 'source' and 'target'");
        }
    }
    return GRAPH_OK;
}

static graph_status find_chosen_weight(reading *job, const edge_sample *seen, edge_layout *layout) {
    span choice = span_of(job->options.weights);
    int64_t number = 0;
    if (scan_digits(choice.at, choice.end, &number) != choice.end) {
        number = 0;
        for (int index = layout->columns - 1; index >= 0; index--) {
            number = span_is(cell_text(seen->names, index), choice.at) ? index + 1 : number;
        }
    }
    if (number < 1 || number > layout->columns || number > MAX_CELLS ||
        number - 1 == layout->ends[0] || number - 1 == layout->ends[1]) {
        return TEXT_FAIL(&job->text, 0,
                         "of its %d columns, '%s' is not one that could hold weights; give "
                         "--weights none, abs, a name from the header, or a number from 1",
                         layout->columns, span_excerpt(choice).text);
    }
    layout->weight = (int)number - 1;
    layout->weight_is_certain = true;
    return GRAPH_OK;
}

static bool has_numbers(const edge_sample *seen, int column) {
    for (int index = seen->first_edge; index < seen->all->count; index++) {
        if (span_is_number(cell_text(&seen->all->rows[index].cells, column))) {
            return true;
        }
    }
    return false;
}

static void find_weight_by_name(reading *job, const edge_sample *seen, edge_layout *layout) {
    layout->weight = header_find(seen->names, MEANS_WEIGHT);
    layout->weight_is_certain = layout->weight != NO_COLUMN;
    int third = (layout->ends[0] > layout->ends[1] ? layout->ends[0] : layout->ends[1]) + 1;
    int amount = header_find(seen->names, MEANS_AMOUNT);
    if (layout->weight_is_certain) {
        return;
    }
    if (amount != NO_COLUMN && amount != layout->ends[0] && amount != layout->ends[1] &&
        has_numbers(seen, amount)) {
        layout->weight = amount;
    } else if (header_meaning(cell_text(seen->names, third)) == MEANS_UNKNOWN &&
               has_numbers(seen, third)) {
        layout->weight = third;
        reading_warn(job, 0, "column '%s' is taken as the weight; if it is not, use --weights none",
                     span_excerpt(cell_text(seen->names, third)).text);
    }
}

static graph_status find_weight(reading *job, const edge_sample *seen, edge_layout *layout) {
    layout->weight = NO_COLUMN;
    if (reading_wants_weights(job, "none")) {
        return GRAPH_OK;
    }
    if (job->options.weights && !reading_wants_weights(job, "abs")) {
        return find_chosen_weight(job, seen, layout);
    }
    if (seen->names->count > 0) {
        find_weight_by_name(job, seen, layout);
    } else if (layout->columns > 2 && !seen->all->konect.unweighted) {
        layout->weight = 2;
        layout->weight_is_certain = seen->all->konect.present;
        if (layout->columns > 3 && !seen->all->konect.present) {
            reading_warn(job, seen->all->rows[0].line,
                         "has %d columns and no header, so the third is taken as the weight; "
                         "choose another with --weights",
                         layout->columns);
        }
    }
    return GRAPH_OK;
}

static graph_status list_columns(reading *job, const edge_sample *seen, const edge_layout *layout) {
    for (int index = 0; index < layout->columns && index < MAX_CELLS; index++) {
        graph_column_role role =
            index == layout->weight ? GRAPH_COLUMN_WEIGHT : GRAPH_COLUMN_UNUSED;
        if (index == layout->ends[0] || index == layout->ends[1]) {
            role = index == layout->ends[0] ? GRAPH_COLUMN_SOURCE : GRAPH_COLUMN_TARGET;
        }
        cell name =
            index < seen->names->count ? seen->names->cells[index] : plain_cell(span_of(""));
        TRY(reading_add_column(job, name, role));
    }
    return GRAPH_OK;
}

bool edge_layout_fits_comment(const edge_layout *layout, span line, const cell_row *row) {
    return layout->named_ids && row->count == layout->columns && span_length(line) > 1 &&
           !is_blank(line.at[1]) &&
           (layout->weight == NO_COLUMN || span_is_number(cell_text(row, layout->weight)));
}

static bool has_integer_ids(const edge_layout *layout, const cell_row *edge) {
    return span_is_integer(cell_text(edge, layout->ends[0])) &&
           span_is_integer(cell_text(edge, layout->ends[1]));
}

static bool most_have_integer_ids(const edge_sample *seen, const edge_layout *layout) {
    int votes = 0;
    for (int index = seen->first_edge; index < seen->all->count; index++) {
        votes += has_integer_ids(layout, &seen->all->rows[index].cells) ? 1 : -1;
    }
    return votes > 0;
}

static void inspect_first_edge(const edge_sample *seen, edge_layout *layout) {
    layout->named_ids = true;
    if (seen->first_edge < seen->all->count) {
        const cell_row *edge = &seen->all->rows[seen->first_edge].cells;
        layout->first_line = seen->all->rows[seen->first_edge].line;
        layout->named_ids = !has_integer_ids(layout, edge);
    }
    if (seen->names->count == 0) {
        cell_row row;
        cells_split(span_of(seen->all->comment), layout->separator, &row);
        bool fits = edge_layout_fits_comment(layout, span_of(seen->all->comment), &row);
        layout->marked_line = fits ? seen->all->comment_line : 0;
    }
}

graph_status edge_layout_read(reading *job, edge_layout *layout) {
    text_reader *text = &job->text;
    TRY(row_sample_take(text, &job->sample));
    edge_sample seen = {.all = job->sample};
    *layout = (edge_layout){.separator = seen.all->separator};
    find_names(job, layout, &seen);
    TRY(find_ends(text, &seen, layout));
    TRY(find_weight(job, &seen, layout));
    TRY(list_columns(job, &seen, layout));
    inspect_first_edge(&seen, layout);
    layout->names_surprise = !layout->named_ids || most_have_integer_ids(&seen, layout);
    return row_sample_skip(text, seen.all, seen.first_edge);
}
