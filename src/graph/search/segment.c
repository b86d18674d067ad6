/* Sizes and loads a segment, chooses its filters, and builds what each of them reads. */
#include "graph/search/segment.h"

#include "graph/primitives/ops.h"
#include "graph/search/pruning.h"
#include "graph/search/sets/sets.h"
#include "graph/search/thresholds.h"

enum {
    /* These two limits keep a segment below 2^31 buckets. */
    MOST_INDEXED_ENTRIES = 1 << 29,
    MOST_BUCKET_BITS = 24
};

graph_status segment_shape(graph_context *context, search_shape *shape) {
    TRY(context->backend->search->shape(context, shape));
    shape->batch_queries = max64(1, min64(shape->batch_queries, THRESHOLD(context, search_batch)));
    int64_t tile_rows = round_up(max64(1, THRESHOLD(context, search_tile)), PANEL_ROWS);
    shape->tile_rows = min64(shape->tile_rows, tile_rows);
    return GRAPH_OK;
}

/* The memory that the filters need. A sparse entry takes a posting and up to two buckets, and a
 * dense one a place in each packed copy. */
static int64_t filter_bytes(const comparison *how, bool probed, int64_t rows, int64_t entries) {
    if (probed) {
        return 4 * entries + 40 * rows;
    }
    return how->sparse ? 24 * entries + 32 * rows : 8 * entries + 96 * rows;
}

graph_status segment_fit(graph_context *context, const comparison *how, const graph_matrix *matrix,
                         int64_t first, int64_t bytes, bool probed, int64_t *count) {
    int64_t left = matrix->rows - first;
    *count = min64(left, max64(1, THRESHOLD(context, search_segment)));
    while (*count > 1) {
        int64_t entries = 0;
        TRY(block_count_entries(context, matrix, first, *count, &entries));
        int64_t needed =
            filter_bytes(how, probed, *count, entries) + *count * block_row_bytes(context, matrix);
        double excess = fmax((double)needed / (double)max64(1, bytes),
                             how->sparse ? (double)entries / MOST_INDEXED_ENTRIES : 0);
        if (excess <= 1 || (!how->sparse && *count <= PANEL_ROWS)) {
            break;
        }
        *count = max64(how->sparse ? 1 : PANEL_ROWS, (int64_t)(0.9 * (double)*count / excess));
    }
    return GRAPH_OK;
}

static filter_kind direct_filter(const comparison *how) {
    switch (how->term) {
    case TERM_SQUARE:
        return how->weights ? FILTER_WEIGHTED_SQUARE : FILTER_SQUARE;
    case TERM_ABSOLUTE:
        return FILTER_ABSOLUTE;
    case TERM_LARGEST:
        return FILTER_LARGEST;
    case TERM_CANBERRA:
        return FILTER_CANBERRA;
    case TERM_UNEQUAL:
        return FILTER_UNEQUAL;
    case TERM_ENTROPY:
        return FILTER_ENTROPY;
    case TERM_POWER:
        return how->p == 3 ? FILTER_CUBE : how->p == 4 ? FILTER_FOURTH : FILTER_POWER;
    case TERM_BRAY:
        return FILTER_BRAY;
    default:
        if (how->metric == GRAPH_METRIC_TANIMOTO) {
            return FILTER_TANIMOTO;
        }
        return has_transform(how) ? FILTER_SQUARE : FILTER_EXACT;
    }
}

/* The postings filter is listed several times, since retrying it with more capacity is far cheaper
 * than falling back to the pair function. */
filter_chain list_filters(const graph_context *context, const comparison *how) {
    filter_chain filters = {.count = 0};
    filter_kind all[MAX_FILTERS];
    int count = 0;
    while (how->sparse && count < MAX_FILTERS - 1) {
        all[count++] = how->term == TERM_BOTH && !how->weights ? FILTER_BITMAPS : FILTER_POSTINGS;
    }
    if (!how->sparse && has_transform(how)) {
        all[count++] = FILTER_PRODUCT;
    }
    if (!how->sparse && direct_filter(how) != FILTER_EXACT) {
        all[count++] = direct_filter(how);
    }
    for (int64_t at = max64(0, THRESHOLD(context, search_skipped_filters)); at < count; at++) {
        if (all[at] != FILTER_PRODUCT || context->backend->search->has_product()) {
            filters.kinds[filters.count++] = all[at];
        }
    }
    filters.kinds[filters.count++] = FILTER_EXACT;
    return filters;
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A stride near the golden ratio spreads any run of positions evenly over the rows. */
static int64_t scattering_stride(int64_t rows) {
    int64_t stride = (int64_t)(0.6180339887498949 * (double)rows);
    while (greatest_common_divisor(rows, stride) != 1) {
        stride++;
    }
    return stride;
}

graph_status segment_load(graph_context *context, const comparison *how, const graph_matrix *matrix,
                          int64_t first, int64_t count, segment *out) {
    *out = (segment){.memory = scope_open(context), .how = *how};
    out->stride = scattering_stride(count);
    out->space.width = block_cols(how, matrix) + (how->metric == GRAPH_METRIC_DOT);
    TRY(segment_shape(context, &out->shape));
    TRY(block_count_entries(context, matrix, first, count, &out->entries));
    return block_load(&out->memory, how, matrix, first, count, &out->rows);
}

static graph_status index_rows(segment *part, comparison how, int64_t tile_rows) {
    scope *keep = &part->memory;
    graph_context *context = keep->context;
    const search_ops *steps = context->backend->search;
    int64_t rows = part->rows.rows;
    index_job job = {how, part->rows, .lanes = context->backend->device->row_lanes};
    postings *index = &job.index;
    index->tile_rows = tile_rows;
    index->tiles = divide_up(rows, index->tile_rows);
    index->column_bits = bits_for(part->rows.cols);
    int wanted_bits = (int)min64(MOST_BUCKET_BITS, bits_for(part->entries / index->tiles));
    index->tag_bits = (int)min64(TAG_BITS, max64(0, index->column_bits - wanted_bits));
    int64_t buckets = index->tiles << (index->column_bits - index->tag_bits);
    int64_t entries = 0;
    TRY(NEW_ZEROED(keep, &index->offsets, buckets + 2));
    int64_t items = divide_up(rows, rows_of_item(&job)) * job.lanes;
    TRY(steps->count_postings(context, &job, items));
    TRY(context->backend->primitives->sum_lengths(keep, index->offsets, buckets + 1, &entries));
    TRY(NEW(keep, &index->entries, entries));
    TRY(steps->place_postings(context, &job, items));
    TRY(NEW_ZEROED(keep, &index->own_terms, round_up(rows, PANEL_ROWS)));
    TRY(NEW_ZEROED(keep, &index->extremes, 1));
    if (can_skip_buckets(&how)) {
        TRY(NEW(keep, &index->heavy_lengths, rows * HEAVY_TIERS));
        TRY(NEW_ZEROED(keep, &index->heaviest, index->tiles * HEAVY_TIERS));
    }
    part->index = *index;
    return steps->weigh_indexed_row(context, &job, rows);
}

graph_status segment_fit_transform(scope *keep, const comparison *how, const row_block *block,
                                   transform *space) {
    graph_context *context = keep->context;
    const search_ops *steps = context->backend->search;
    sample_job job = {*how, *block, *space, .count = min64(SAMPLED_ROWS, block->rows)};
    int64_t values = job.count * job.space.width;
    if (how->metric == GRAPH_METRIC_DOT) {
        TRY(NEW_ZEROED(keep, &job.space.longest, 1));
        TRY(steps->find_longest(context, &job, block->rows));
    }
    TRY(NEW(keep, &job.space.centre, job.space.width));
    TRY(NEW_ZEROED(keep, &job.space.spread, 1));
    TRY(NEW(keep, &job.samples, values + job.count));
    job.reaches = job.samples + values;
    TRY(steps->sample_value(context, &job, values));
    job.lanes = context->backend->device->row_lanes;
    TRY(steps->select_centre(context, &job, job.space.width * job.lanes));
    TRY(steps->measure_reach(context, &job, job.count));
    TRY(steps->select_spread(context, &job, job.count));
    scope_free(keep, job.samples);
    *space = job.space;
    return GRAPH_OK;
}

graph_status segment_pack(scope *keep, pack_job *job, packed_rows *out) {
    graph_context *context = keep->context;
    job->positions =
        round_up(job->of_queries ? job->held.buffers : job->held.rows.rows, PANEL_ROWS);
    job->positions += job->order ? PANEL_ROWS : 0; /* IVF lists need not begin on a panel */
    if (job->kind == FILTER_PRODUCT) {
        TRY(context->backend->search->pack_product(keep, job));
    } else {
        job->out.width = job->space.width;
        TRY(scope_new(keep, &job->out.values, job->positions * job->out.width, sizeof(float)));
        TRY(NEW(keep, &job->out.biases, job->positions));
        TRY(context->backend->search->pack_position(context, job, job->positions));
    }
    if (job->kind != FILTER_PRODUCT && !job->of_queries) {
        TRY(NEW(keep, &job->out.weights, job->out.width));
        TRY(context->backend->search->pack_weight(context, job, job->out.width));
    }
    *out = job->out;
    return filter_is_pruned(job->kind) ? pruning_bound_panels(keep, out, job->positions) : GRAPH_OK;
}

/* Sets the origin of the direct filters to the columns' medians in a sample of the rows. */
static graph_status place_origin(segment *part) {
    comparison unweighted = {.metric = GRAPH_METRIC_EUCLIDEAN, .term = TERM_SQUARE};
    transform space = {.width = part->rows.cols};
    TRY(segment_fit_transform(&part->memory, &unweighted, &part->rows, &space));
    part->space.origin = space.centre;
    return GRAPH_OK;
}

graph_status segment_prepare(segment *part, filter_kind kind) {
    if (kind == FILTER_BITMAPS) {
        TRY(part->bits.words || part->index.offsets ? GRAPH_OK : bitmaps_build(part));
    }
    if (kind == FILTER_BITMAPS || kind == FILTER_POSTINGS) {
        return part->bits.words || part->index.offsets
                   ? GRAPH_OK
                   : index_rows(part, part->how, part->shape.tile_rows);
    }
    if (kind == FILTER_SUPPORT) {
        int64_t tile_rows = min64(part->shape.tile_rows, part->shape.support_rows);
        return part->index.offsets ? GRAPH_OK : index_rows(part, as_sets(), tile_rows);
    }
    packed_rows *packed = kind == FILTER_PRODUCT ? &part->product : &part->direct;
    if (kind == FILTER_EXACT || packed->values) {
        return GRAPH_OK;
    }
    if (has_transform(&part->how) && !part->space.centre) {
        TRY(segment_fit_transform(&part->memory, &part->how, &part->rows, &part->space));
    }
    if (kind != FILTER_PRODUCT && part->rows.doubles && ignores_shifts(&part->how) &&
        !part->space.origin) {
        TRY(place_origin(part));
    }
    TRY(filter_is_pruned(kind) && !part->direct_order ? pruning_arrange_rows(part) : GRAPH_OK);
    pack_job job = {.held = {.how = part->how, .rows = part->rows},
                    .stride = part->stride,
                    .order = filter_is_pruned(kind) ? part->direct_order : part->order,
                    .redundant = part->redundant,
                    .kind = kind,
                    .space = part->space};
    return segment_pack(&part->memory, &job, packed);
}

graph_status segment_stage(scope *keep, const segment *part, dense_stage *stage) {
    stage->stride = part->stride;
    if (stage->kind == FILTER_EXACT) {
        return GRAPH_OK;
    }
    stage->space = part->space;
    stage->order = filter_is_pruned(stage->kind) ? part->direct_order : NULL;
    stage->rows = stage->kind == FILTER_PRODUCT ? part->product : part->direct;
    stage->rounding = part->shape.product_rounding;
    pack_job job = {stage->held, .of_queries = true, .gathered = part->order != NULL,
                    .kind = stage->kind, .space = part->space};
    TRY(segment_pack(keep, &job, &stage->queries));
    return NEW(keep, &stage->limits, job.positions);
}

static graph_status find_redundant(scope *scratch, duplicates_job *job, int64_t *marked) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    int64_t rows = job->block.rows;
    TRY(NEW(scratch, &job->keys, rows));
    TRY(NEW(scratch, &job->repeats, rows));
    TRY(NEW_ZEROED(scratch, &job->marked, 1));
    TRY(steps->hash_row(context, job, rows));
    segmented_keys list = {.keys = job->keys, .count = rows, .bits = 64};
    TRY(context->backend->primitives->sort_keys(scratch, &list));
    job->keys = list.keys;
    TRY(steps->match_row(context, job, rows));
    TRY(steps->mark_redundant(context, job, rows));
    return context->backend->device->copy(context, marked, job->marked, sizeof *marked);
}

void segment_drop_packed(scope *owner, packed_rows *packed) {
    scope_free(owner, packed->values);
    scope_free(owner, packed->biases);
    scope_free(owner, packed->weights);
    scope_free(owner, packed->boxes);
    *packed = (packed_rows){0};
}

graph_status segment_drop_duplicates(segment *part, int64_t copies) {
    duplicates_job job = {part->rows, .copies = copies};
    TRY(NEW(&part->memory, &job.redundant, part->rows.rows));
    int64_t marked = 0;
    scope scratch = scope_open(part->memory.context);
    TRY(scope_finish(&scratch, find_redundant(&scratch, &job, &marked)));
    part->deduplicated = true;
    if (marked) {
        part->redundant = job.redundant;
        segment_drop_packed(&part->memory, &part->product);
        segment_drop_packed(&part->memory, &part->direct);
    }
    return GRAPH_OK;
}
