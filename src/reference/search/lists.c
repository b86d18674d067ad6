/* Checks lists of nearest neighbours or most similar rows, by comparing each sampled query with
 * every row. A list is right if its values are right and in order, and if no row that it lacks is
 * surely better than its last. Rows rank by value, negated if larger is better, and then by
 * index. */
#include "search/metrics.h"
#include "topics.h"

#include <math.h>
#include <stdlib.h>

/* With `top` and `upper`, a pair may be listed because it is in its other row's top. Checking that
 * costs as much as a sampled row, so only this many are checked for each, unless all rows are. */
static const int64_t OTHER_ROWS_CHECKED = 2;

static const double FALSE_ALARM_CHANCE = 1e-6;

typedef struct rank {
    float key;
    int64_t row;
} rank;

static const rank LAST_RANK = {INFINITY, INT64_MAX};

typedef struct list_check {
    const reference_search *search;
    const reference_matrix *lists;
    reference_verdict *verdict;
    comparison rows;
    bool descending;    /* the values are similarities */
    int64_t min_shared; /* only rows that share this many columns are listed */
    float worst_key;    /* the threshold, as the key of a rank */
    int64_t query;      /* the row of `a` whose list is being checked */
    estimate *right;    /* the true value of the query with each row of `b` */
    int64_t *listed_by; /* for each row of `b`, 1 + the last query whose list had it */
    rank *ranks;
    int64_t misses; /* the listed rows that are surely not among their query's true neighbours */
} list_check;

static int compare_ranks(const void *a, const void *b) {
    const rank *left = a;
    const rank *right = b;
    if (left->key != right->key) {
        return left->key < right->key ? -1 : 1;
    }
    return (left->row > right->row) - (left->row < right->row);
}

static bool is_before(rank left, rank right) {
    return compare_ranks(&left, &right) < 0;
}

static float claimed_value(const list_check *check, int64_t entry) {
    return check->lists->values ? check->lists->values[entry] : 1;
}

static rank claimed_rank(const list_check *check, int64_t entry) {
    float value = claimed_value(check, entry);
    return (rank){check->descending ? -value : value, check->lists->col_indices[entry]};
}

static rank best_rank(const list_check *check, int64_t row) {
    return (rank){check->descending ? -check->right[row].high : check->right[row].low, row};
}

static rank worst_rank(const list_check *check, int64_t row) {
    return (rank){check->descending ? -check->right[row].low : check->right[row].high, row};
}

static GrB_Info take_query(list_check *check, int64_t query) {
    check->query = query;
    return compare_row(&check->rows, query, check->right);
}

static bool is_candidate(const list_check *check, int64_t row) {
    return !(check->search->self_join && row == check->query) &&
           check->right[row].shared >= (double)check->min_shared;
}

static bool may_be_listed(const list_check *check, int64_t row) {
    return is_candidate(check, row) && (!check->search->upper || row > check->query);
}

/* Checks the claimed offsets. The claimed lists are safe to read only if this returns true. */
static bool check_layout(const list_check *check, int64_t length) {
    const reference_matrix *lists = check->lists;
    int64_t rows = check->search->row_count;
    if (!verdict_expect(check->verdict, lists->rows == rows, "there are %lld offsets, not %lld",
                        (long long)lists->rows + 1, (long long)rows + 1) ||
        !verdict_expect(
            check->verdict, lists->offsets[0] == 0 && lists->offsets[rows] == lists->entries,
            "the offsets do not run from 0 to the %lld entries", (long long)lists->entries)) {
        return false;
    }
    for (int64_t row = 0; row < rows; row++) {
        int64_t first = lists->offsets[row];
        int64_t end = lists->offsets[row + 1];
        if (end < first || (length > 0 && end - first != length)) {
            return verdict_expect(check->verdict, false,
                                  "list %lld has the wrong length, from %lld to %lld",
                                  (long long)row, (long long)first, (long long)end);
        }
    }
    return true;
}

/* Whether the entry names a row that can be in this list, and is not in it already. */
static bool check_entry(list_check *check, int64_t entry, bool is_self) {
    long long query = check->query;
    rank claimed = claimed_rank(check, entry);
    long long row = claimed.row;
    bool belongs = row >= 0 && row < check->search->b.rows &&
                   (is_self ? row == query : may_be_listed(check, row));
    if (!verdict_expect(check->verdict, belongs, "row %lld should not list row %lld there", query,
                        row) ||
        !verdict_expect(check->verdict, check->listed_by[row] != query + 1,
                        "row %lld lists row %lld twice", query, row)) {
        return false;
    }
    check->listed_by[row] = query + 1;
    expect_value(check->search, query, row, claimed_value(check, entry), &check->right[row], 0,
                 check->verdict);
    verdict_expect(check->verdict, !(claimed.key > check->worst_key),
                   "row %lld lists row %lld, which does not pass the threshold", query, row);
    return true;
}

static void expect_listed(const list_check *check, bool listed, int64_t row) {
    verdict_expect(check->verdict, listed, "row %lld lacks row %lld, whose value is %.9g",
                   (long long)check->query, (long long)row, check->right[row].value);
}

static void check_complete(const list_check *check, int64_t first, int64_t end) {
    int64_t top = check->search->top;
    bool full = top > 0 && end - first >= top;
    verdict_expect(check->verdict, !full || end - first == top,
                   "row %lld lists more than %lld rows", (long long)check->query, (long long)top);
    if (full && check->search->include_self && top == 1) {
        return;
    }
    rank last = full ? claimed_rank(check, end - 1) : (rank){check->worst_key, INT64_MAX};
    for (int64_t row = 0; row < check->search->b.rows; row++) {
        if (may_be_listed(check, row) && check->listed_by[row] != check->query + 1) {
            expect_listed(check, !is_before(worst_rank(check, row), last), row);
        }
    }
}

/* Sorts the query's candidates by `rank_of`, and returns the rank at `place`, counted from 0. */
static rank rank_at(const list_check *check, rank (*rank_of)(const list_check *, int64_t),
                    int64_t place) {
    int64_t count = 0;
    for (int64_t row = 0; row < check->search->b.rows; row++) {
        if (is_candidate(check, row)) {
            check->ranks[count++] = rank_of(check, row);
        }
    }
    qsort(check->ranks, (size_t)count, sizeof *check->ranks, compare_ranks);
    return place < count ? check->ranks[place] : LAST_RANK;
}

static bool is_approximate(const reference_search *search) {
    return search->recall > 0 && search->recall < 1;
}

/* Counts the entries of a list of k rows that are surely farther than k other rows. */
static void count_misses(list_check *check, int64_t first, int64_t end) {
    float last = claimed_rank(check, end - 1).key;
    int64_t nearer = 0;
    for (int64_t row = 0; row < check->search->b.rows; row++) {
        if (is_candidate(check, row) && worst_rank(check, row).key < last) {
            check->ranks[nearer++] = worst_rank(check, row);
        }
    }
    if (first == end || nearer < end - first) {
        return;
    }
    qsort(check->ranks, (size_t)nearer, sizeof *check->ranks, compare_ranks);
    for (int64_t entry = first; entry < end; entry++) {
        check->misses += claimed_rank(check, entry).key > check->ranks[end - first - 1].key;
    }
}

/* A sample fails only if Chernoff's bound makes so low a recall very unlikely. The bound treats
 * each list as one trial, so it holds even if the misses cluster in a few lists. */
static void check_recall(const list_check *check) {
    const reference_search *search = check->search;
    double entries = (double)search->samples * (double)search->top;
    double found = entries > 0 ? (entries - (double)check->misses) / entries : 1;
    bool holds = found >= search->recall;
    if (!holds && search->samples < search->row_count) {
        double divergence = (1 - found) * log((1 - found) / (1 - search->recall)) +
                            (found > 0 ? found * log(found / search->recall) : 0);
        holds = exp(-(double)search->samples * divergence) > FALSE_ALARM_CHANCE;
    }
    verdict_expect(check->verdict, holds, "the recall of %lld lists is %.4f, not %g",
                   (long long)search->samples, found, search->recall);
}

static bool list_has(const reference_matrix *lists, int64_t list, int64_t row) {
    int64_t entry = lists->offsets[list];
    while (entry < lists->offsets[list + 1] && lists->col_indices[entry] != row) {
        entry++;
    }
    return entry < lists->offsets[list + 1];
}

/* With `top` and `upper`, each pair surely in the query's top must be in its smaller row's list. */
static void check_own_top(const list_check *check) {
    rank outside = rank_at(check, best_rank, check->search->top);
    for (int64_t row = 0; row < check->search->b.rows; row++) {
        rank worst = worst_rank(check, row);
        if (is_candidate(check, row) && worst.key <= check->worst_key &&
            is_before(worst, outside)) {
            expect_listed(check,
                          row < check->query ? list_has(check->lists, row, check->query)
                                             : check->listed_by[row] == check->query + 1,
                          row);
        }
    }
}

/* With `top` and `upper`, a listed pair outside the query's top must be in its other row's top. */
static GrB_Info check_other_tops(workspace *work, list_check *check, int64_t first, int64_t end) {
    const reference_search *search = check->search;
    int64_t query = check->query;
    int64_t most = search->samples == search->row_count ? end - first : OTHER_ROWS_CHECKED;
    int64_t *others = NULL;
    int64_t count = 0;
    TRY(NEW_ARRAY(work, &others, most));
    rank inside = rank_at(check, worst_rank, search->top - 1);
    for (int64_t entry = end - 1; entry >= first && count < most; entry--) {
        int64_t row = check->lists->col_indices[entry];
        if (is_before(inside, best_rank(check, row))) {
            others[count++] = row;
        }
    }
    for (int64_t at = 0; at < count; at++) {
        TRY(take_query(check, others[at]));
        inside = rank_at(check, worst_rank, search->top - 1);
        verdict_expect(check->verdict, !is_before(inside, best_rank(check, query)),
                       "row %lld lists row %lld, but neither is in the other's top",
                       (long long)query, (long long)others[at]);
    }
    return GrB_SUCCESS;
}

static GrB_Info check_list(workspace *work, list_check *check, int64_t list) {
    const reference_search *search = check->search;
    int64_t first = check->lists->offsets[list];
    int64_t end = check->lists->offsets[list + 1];
    TRY(take_query(check, search->first_row + list));
    if (search->include_self && first == end) {
        expect_listed(check, false, check->query);
    }
    for (int64_t entry = first; entry < end; entry++) {
        if (!check_entry(check, entry, search->include_self && entry == first)) {
            return GrB_SUCCESS;
        }
        if (entry > first + search->include_self) {
            verdict_expect(check->verdict,
                           is_before(claimed_rank(check, entry - 1), claimed_rank(check, entry)),
                           "the list of row %lld is out of order", (long long)check->query);
        }
    }
    if (search->upper && search->top > 0) {
        check_own_top(check);
        return check_other_tops(work, check, first, end);
    }
    if (is_approximate(search)) {
        count_misses(check, first + search->include_self, end);
    } else {
        check_complete(check, first, end);
    }
    return GrB_SUCCESS;
}

GrB_Info judge_lists(workspace *work, const reference_request *request,
                     reference_verdict *verdict) {
    const reference_search *search = &request->search;
    bool neighbors = request->topic == REFERENCE_NEIGHBORS;
    bool similarity = metric_is_similarity(search->metric);
    bool must_share = similarity && !neighbors && (search->top > 0 || search->shrink > 0);
    list_check check = {search,
                        &request->result,
                        verdict,
                        .descending = similarity && !search->distance,
                        .min_shared = search->min_shared > 0 ? search->min_shared : must_share,
                        .worst_key = INFINITY};
    if (!isnan(search->threshold)) {
        check.worst_key = (float)(check.descending ? -search->threshold : search->threshold);
    }
    if (!check_layout(&check, neighbors && isnan(search->threshold) ? search->top : 0)) {
        return GrB_SUCCESS;
    }
    TRY(comparison_new(work, search, &check.rows));
    TRY(NEW_ARRAY(work, &check.right, search->b.rows));
    TRY(NEW_ARRAY(work, &check.listed_by, search->b.rows));
    TRY(NEW_ARRAY(work, &check.ranks, search->b.rows));
    for (int64_t at = 0; at < search->samples; at++) {
        TRY(check_list(work, &check, search->sample[at]));
    }
    if (is_approximate(search)) {
        check_recall(&check);
    }
    return GrB_SUCCESS;
}
