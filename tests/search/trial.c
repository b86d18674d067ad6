#include "search/trial.h"

#include "graph/all_thresholds.h"

#include <stdio.h>

trial trial_begin(graph_context *context, const char *name, const dataset *a, form a_form,
                  const dataset *b, form b_form) {
    trial run = {context, .cpu = open_context("cpu")};
    ASSERT_OK(run.cpu, graph_context_set_threads(run.cpu, 1));
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "tree_width", 0));
    run.a = rows_hold(context, a, a_form);
    run.b = rows_hold(context, b, b_form);
    run.cpu_a = rows_hold(run.cpu, a, a_form);
    run.cpu_b = rows_hold(run.cpu, b, b_form);
    snprintf(run.name, sizeof run.name, "%s, %lld x %lld, %s with %s", name, (long long)a->rows,
             (long long)a->cols, form_name(a_form), b ? form_name(b_form) : "itself");
    return run;
}

void trial_end(trial *run) {
    rows_release(&run->a);
    rows_release(&run->b);
    rows_release(&run->cpu_a);
    rows_release(&run->cpu_b);
    close_context(run->cpu);
}

static void take_route(graph_context *context, const route *way) {
#define X(name, value) ASSERT_OK(context, graph_testing_set(context, #name, value));
    ALL_THRESHOLDS(X)
#undef X
    ASSERT_OK(context, graph_context_set_threads(context, way->threads));
    if (way->threads > 0) {
        ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    }
    for (int64_t at = 0; at < COUNT(way->thresholds) && way->thresholds[at].name; at++) {
        ASSERT_OK(context,
                  graph_testing_set(context, way->thresholds[at].name, way->thresholds[at].value));
    }
}

static double choose_threshold(const trial *run, const question *asked) {
    question probe = {LISTS, 3, asked->metric, .p = asked->p,
                      .distance = asked->distance || asked->kind < LISTS};
    answer best = question_ask(run->cpu, &probe, run->cpu_a.matrix, run->cpu_b.matrix);
    double threshold = best.entries > 0 ? best.values[best.entries - 1] : 0.5;
    answer_free(&best);
    return threshold;
}

static void put(trial *run, const question *asked) {
    bool on_cpu = is_on_cpu(run->context);
    answer expected = question_ask(run->cpu, asked, run->cpu_a.matrix, run->cpu_b.matrix);
    if (on_cpu) {
        graph_validation report = question_judge(run->cpu, asked, run->cpu_a.matrix,
                                                 run->cpu_b.matrix, &expected, run->sample);
        cr_expect(report.mismatches == 0 && report.checked >= (expected.entries > 0),
                  "%s; %s: %lld of %lld checks fail: %s", run->name, question_describe(asked),
                  (long long)report.mismatches, (long long)report.checked, report.first_mismatch);
    }
    for (int64_t at = 0; at < (run->routes ? run->route_count : 1); at++) {
        char circumstance[sizeof run->name * 2];
        snprintf(circumstance, sizeof circumstance, "%s, %s", run->name,
                 run->routes ? run->routes[at].name : "by default");
        if (run->routes) {
            take_route(run->context, &run->routes[at]);
        }
        expect_same_answer(asked, &expected,
                           question_ask(run->context, asked, run->a.matrix, run->b.matrix), !on_cpu,
                           circumstance);
    }
    answer_free(&expected);
}

void trial_put(trial *run, graph_metric metric, const question *questions, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        question asked = questions[at];
        asked.metric = metric;
        bool needs_self_join = asked.upper || asked.include_self || asked.kind == EDGES;
        if ((needs_self_join && run->b.matrix) ||
            (asked.weighted && !metric_takes_weights(metric)) ||
            (asked.distance && metric > GRAPH_METRIC_TANIMOTO)) {
            continue;
        }
        if (asked.limited) {
            asked.threshold = choose_threshold(run, &asked);
        }
        put(run, &asked);
    }
}
