#include "io/detect/review.h"

#include "graph/runtime/team.h"

enum {
    MAX_STRAYS = 3 /* more names than this among integers are ids in their own right */
};

enum {
    AS_SOURCE = 1,
    AS_TARGET = 2,
    AGAIN = 4
};

static void add_occurrences(void *into, const void *other, int64_t count) {
    uint8_t *seen = into;
    const uint8_t *elsewhere = other;
    for (int64_t vertex = 0; vertex < count; vertex++) {
        seen[vertex] |= elsewhere[vertex] | (seen[vertex] && elsewhere[vertex] ? AGAIN : 0);
    }
}

static graph_status list_occurrences(reading *job, uint8_t **occurrences) {
    const graph_table *table = job->table;
    if (*occurrences) {
        return GRAPH_OK;
    }
    TRY(NEW_HOST(job->scratch, occurrences, table->rows));
    uint8_t *seen = memset(*occurrences, 0, (size_t)table->rows);
    for (int64_t entry = 0; entry < table->entries; entry++) {
        uint8_t *source = &seen[table->row_indices[entry]];
        *source |= AS_SOURCE | (*source ? AGAIN : 0);
        uint8_t *target = &seen[table->col_indices[entry]];
        *target |= AS_TARGET | (*target ? AGAIN : 0);
    }
    graph_context *context = job->scratch->context;
    TRY(job->team ? team_fold(context, job->team, seen, table->rows, 1, add_occurrences)
                  : GRAPH_OK);
    return context_poll(context);
}

static graph_status review_comments(reading *job, const dictionary *names,
                                    const ambiguous_lines *ambiguous) {
    static const char remedy[] = "choose with --comments yes or --comments no";
    if (ambiguous->name_line) {
        return TEXT_FAIL(&job->text, ambiguous->name_line, "this may be a comment or an edge; %s",
                         remedy);
    }
    for (int64_t number = 0; number < ambiguous->targets.count; number++) {
        span target = dictionary_name(&ambiguous->targets, number);
        if (dictionary_find(names, target) != NO_NAME) {
            return READ_FAIL(job,
                             "a line with # or %% and then '%s' may be a comment or an edge; %s",
                             span_excerpt(target).text, remedy);
        }
    }
    return GRAPH_OK;
}

static graph_status review_first_row(reading *job, uint8_t **occurrences) {
    const graph_table *table = job->table;
    int64_t line = job->layout->edges.ambiguous_line;
    if (!line) {
        return GRAPH_OK;
    }
    const graph_team *team = job->team ? job->team : &SOLO;
    int64_t *starts = NULL;
    TRY(team_starts(job->scratch, team, table->entries, &starts));
    TRY(list_occurrences(job, occurrences));
    /* Of a team, the lowest rank that has an entry has the first. */
    if (starts[team->ranks] < 2 || table->entries == 0 || starts[team->rank] > 0 ||
        ((*occurrences)[table->row_indices[0]] | (*occurrences)[table->col_indices[0]]) & AGAIN) {
        return GRAPH_OK;
    }
    return TEXT_FAIL(&job->text, line,
                     "these names occur nowhere else, so this may be a header or an edge; choose "
                     "with --header yes or --header no");
}

/* A few words among integers are a title, a total or a missing value if they do not recur. */
static graph_status review_strays(reading *job, uint8_t **occurrences) {
    const id_list *ids = &job->table->ids;
    const edge_layout *edges = &job->layout->edges;
    if (!edges->integer_ids || edges->ends_are_certain || job->options.like || job->is_ours ||
        !ids->offsets) {
        return GRAPH_OK;
    }
    TRY(list_occurrences(job, occurrences));
    int64_t words = 0;
    span stray = {0};
    bool missing = false;
    for (int64_t vertex = 0; vertex < ids->count && !missing; vertex++) {
        span id = id_text(ids, vertex, NULL);
        missing = is_missing_mark(id) || (*id.at == '#' && !has_comment_mark(id));
        int64_t whole = 0;
        if (!span_is_integer(id) && !span_to_whole(id, &whole)) {
            words++;
            stray = missing || !((*occurrences)[vertex] & AGAIN) ? id : stray;
        }
    }
    if (!missing && (!stray.at || words > MAX_STRAYS)) {
        return GRAPH_OK;
    }
    /* --ends would make one set of the users and the items. */
    bool has_sides = edges->sides == PAIR_TWO_SETS || edges->sides == PAIR_DECLARED_SETS ||
                     (edges->sides == PAIR_UNSURE && job->options.expect == GRAPH_EXPECT_FEATURES);
    return READ_FAIL(job,
                     "the ids are integers, and '%s' is not; correct or remove its line, or if it "
                     "is a vertex, use %s %d,%d",
                     span_excerpt(stray).text, has_sides ? "--triplets" : "--ends",
                     edges->ends[0] + 1, edges->ends[1] + 1);
}

/* Counts the vertices that are targets, and those of them that are sources too. */
static void count_targets(const graph_table *table, const uint8_t *occurrences, int64_t *targets,
                          int64_t *shared) {
    *targets = *shared = 0;
    for (int64_t vertex = 0; vertex < table->rows; vertex++) {
        bool is_target = occurrences[vertex] & AS_TARGET;
        *targets += is_target;
        *shared += is_target && (occurrences[vertex] & AS_SOURCE);
    }
}

/* Decides between one set of ids and two where the header only suggests which. Names are one set if
 * most targets are sources too. Integers show nothing, since both sides usually count from 1, so
 * there the header decides, or else the caller must. */
static graph_status review_sides(reading *job, uint8_t **occurrences, bool *two_sides) {
    const edge_layout *edges = &job->layout->edges;
    bool wants_features = job->options.expect == GRAPH_EXPECT_FEATURES;
    bool is_open = edges->sides == PAIR_UNSURE ||
                   (edges->sides == PAIR_TWO_SETS && !edges->integer_ids) ||
                   (wants_features && (edges->sides == PAIR_INDICES || edges->sides == PAIR_NONE));
    *two_sides = edges->sides == PAIR_TWO_SETS || edges->sides == PAIR_DECLARED_SETS;
    if (!is_open || (job->options.like && !wants_features)) {
        return GRAPH_OK;
    }
    int64_t targets = 0;
    int64_t shared = 0;
    TRY(list_occurrences(job, occurrences));
    count_targets(job->table, *occurrences, &targets, &shared);
    if (*two_sides) {
        *two_sides = 2 * shared <= targets;
        return GRAPH_OK;
    }
    if (wants_features) {
        *two_sides = shared == 0 || (edges->integer_ids && edges->sides != PAIR_NONE);
        return GRAPH_OK;
    }
    if (shared == 0 || !edges->integer_ids) {
        return GRAPH_OK;
    }
    int source = edges->ends[0] + 1;
    int target = edges->ends[1] + 1;
    return READ_FAIL(job,
                     "the same number in '%s' and in '%s' may be one vertex or two; choose with "
                     "--ends %d,%d for one, or --triplets %d,%d for two",
                     span_excerpt(span_of(graph_table_column_name(job->table, source - 1))).text,
                     span_excerpt(span_of(graph_table_column_name(job->table, target - 1))).text,
                     source, target, source, target);
}

graph_status review_edges(reading *job, const dictionary *names, const ambiguous_lines *ambiguous,
                          bool *two_sides) {
    uint8_t *occurrences = NULL;
    TRY(review_comments(job, names, ambiguous));
    TRY(review_first_row(job, &occurrences));
    TRY(review_strays(job, &occurrences));
    return review_sides(job, &occurrences, two_sides);
}

graph_status review_last_row(reading *job) {
    const graph_table *table = job->table;
    if (table->rows < 3 || !table->ids.offsets || !job->layout->name_line || job->is_ours ||
        job->options.id_column) {
        return GRAPH_OK;
    }
    span id = id_text(&table->ids, table->rows - 1, NULL);
    if (!name_means_total(id)) {
        return GRAPH_OK;
    }
    return READ_FAIL(job,
                     "the last row, '%s', seems to sum up the others; remove it, or if it is a "
                     "sample, use --id-column %d",
                     span_excerpt(id).text, job->layout->features.id_column + 1);
}

bool are_unix_times(double least, double most) {
    static const double units[] = {1, 1e3, 1e6, 1e9};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (least >= 315532800 * units[i] && most <= 4102444800 * units[i]) {
            return true;
        }
    }
    return false;
}

void review_weights(reading *job, const value_notes *notes) {
    const edge_layout *edges = &job->layout->edges;
    if (!edges->weight_is_certain && are_unix_times(notes->least, notes->most)) {
        job->table->weights_ambiguous = true;
        reading_note_ambiguity(
            job, notes->first_line,
            "column %d looks like Unix times, not weights; choose with --weights "
            "none|abs|COLUMN, such as --weights none or --weights %d, or count each edge's lines "
            "with --weights count",
            edges->weight + 1, edges->weight + 1);
    }
}

graph_status review_decimals(reading *job, const value_notes *notes) {
    if (notes->comma_line && notes->point_line) {
        return TEXT_FAIL(&job->text, notes->point_line,
                         "the value has a point, and line %lld has a decimal comma; if points mark "
                         "thousands, use --decimal comma",
                         (long long)notes->comma_line);
    }
    if (notes->point_line && !notes->point_is_decimal) {
        return TEXT_FAIL(&job->text, notes->point_line,
                         "the point may be a decimal one or mark thousands; choose with --decimal "
                         "point or --decimal comma");
    }
    return GRAPH_OK;
}
