#include "io/attributes/labels.h"

#include "io/detect/detection.h"
#include "io/read/name_column.h"

#include <stdio.h>

static graph_status refuse_choice(const reading *job, const graph_table *table,
                                  const char *choice) {
    char known[MESSAGE_BYTES / 2] = "";
    for (int32_t index = 0; index < graph_attributes_count(table); index++) {
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", index > 0 ? ", " : "",
                 span_excerpt(span_of(graph_attributes_name(table, index))).text);
    }
    if (!choice) {
        return READ_FAIL(job, "any column could hold the labels; give --label-column one of: %s",
                         known);
    }
    return READ_FAIL(job, "the vertices have no attribute '%s'; %s%s",
                     span_excerpt(span_of(choice)).text,
                     known[0] ? "choose one of: " : "join a table of them with --nodes", known);
}

graph_status attributes_find_chosen(const reading *job, const graph_table *table,
                                    const char *choice, int32_t *index) {
    const attribute_set *set = table->attributes;
    if (!set) {
        return refuse_choice(job, table, choice);
    }
    int positions = set->count + (set->id_column != NO_COLUMN);
    text_field *names = NULL;
    TRY(NEW_HOST(job->scratch, &names, positions));
    for (int position = 0; position < positions; position++) {
        names[position] = plain_field(
            span_of(graph_attributes_name(table, attribute_at_position(set, position))));
    }
    span wanted = span_of(choice ? choice : "community");
    *index = attribute_at_position(set, column_find_chosen(names, positions, wanted));
    return *index == NO_COLUMN ? refuse_choice(job, table, choice) : GRAPH_OK;
}

graph_status attributes_make_labels(reading *job, const graph_table *table, const char *column,
                                    const char *missing) {
    int32_t index = 0;
    TRY(attributes_find_chosen(job, table, column, &index));
    const attribute *chosen = &table->attributes->columns[index];
    name_column labels = {.names.memory = job->scratch, .count = table->rows};
    TRY(NEW_HOST(job->scratch, &labels.keys, table->rows));
    for (int64_t row = 0, number = 0; row < table->rows; row++) {
        span value = attribute_text(chosen, row);
        if (span_length(value) == 0 && !missing) {
            char digits[NUMBER_BYTES];
            return READ_FAIL(job, "the vertex '%s' has no '%s'; give each vertex one",
                             span_excerpt(id_text(&table->ids, row, digits)).text,
                             span_excerpt(span_of(chosen->name)).text);
        }
        TRY(dictionary_add(&labels.names, span_length(value) > 0 ? value : span_of(missing),
                           &number));
        labels.keys[row] = (int32_t)~number;
    }
    return name_column_make_labels(job, &labels);
}

static graph_status make_labels(call *frame, const graph_table *table, const char *column,
                                const char *missing) {
    REQUIRE(frame->context, table);
    REQUIRE(frame->context, column);
    reading job = {0};
    TRY(reading_begin(frame, table->name, &job));
    reading_without_file(&job, table->name);
    job.table->format = "labels";
    job.table->rows = table->rows;
    return attributes_make_labels(&job, table, column, missing);
}

graph_status graph_attributes_labels(graph_context *context, const graph_table *table,
                                     const char *column, const char *missing, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, make_labels(&frame, table, column, missing));
}
