/* Our own conversion of decimals, against the C library's. */
#include "io/readings.h"
#include "support/edges.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(numbers, .fini = scratch_remove);

enum {
    LINES = 300000,
    TEXT_BYTES = 96
};

static void spell_random(uint64_t *state, char *text) {
    double value = ldexp((double)(int64_t)random_bits(state), (int)random_below(state, 220) - 170);
    int digits = (int)random_below(state, 22);
    switch (random_below(state, 5)) {
    case 0:
        snprintf(text, TEXT_BYTES, "%.*E", digits, value);
        break;
    case 1:
        snprintf(text, TEXT_BYTES, "%.*f", digits, value);
        break;
    case 2:
        /* As near to halfway between two float64 as these digits come. */
        snprintf(text, TEXT_BYTES, "%.*Le", 15 + digits % 5,
                 ((long double)value + nextafter(value, 0)) / 2);
        break;
    case 3:
        /* Exactly halfway, or a neighbour of that. */
        snprintf(text, TEXT_BYTES, "%lld.%d", (1LL << 52) + (long long)(random_bits(state) >> 12),
                 49 + digits % 3);
        break;
    default:
        snprintf(text, TEXT_BYTES, "%.17g", value);
    }
}

Test(numbers, are_the_nearest_float64) {
    static const char *const headers[] = {
        "%%%%MatrixMarket matrix coordinate real general\n9 9 %d\n", "# %d edges\n"};
    graph_context *context = open_context("cpu");
    static double expected[LINES];
    uint64_t state = 1;
    for (int format = 0; format < 2; format++) {
        FILE *file = fopen(scratch_path("numbers"), "w");
        fprintf(file, headers[format], LINES);
        for (int at = 0; at < LINES; at++) {
            char text[TEXT_BYTES];
            spell_random(&state, text);
            expected[at] = strtod(text, NULL);
            fprintf(file, at % 7 ? "1 2 %s\n" : "1\t2\t%s\r\n", text);
        }
        cr_assert_eq(fclose(file), 0);
        graph_table *table = NULL;
        ASSERT_OK(context, graph_table_read(context, scratch_path("numbers"), NULL, &table));
        cr_assert_eq(graph_table_entries(table), LINES);
        const double *values = graph_table_values(table).data;
        for (int at = 0; at < LINES; at++) {
            if (values[at] != expected[at]) {
                cr_assert_fail("%a was read as %a", expected[at], values[at]);
            }
        }
        graph_table_destroy(table);
    }
    close_context(context);
}

Test(numbers, of_every_length_are_ids_and_integers) {
    static const reading_case cases[] = {
        {"0 12345678 123456789\n2147483647 2147483648 1234567890123456\n"
         "2147483648 008 12345678901234567\n7 1234567890123456789 9223372036854775807\n",
         .entries = "0>12345678=123456789 2147483647>2147483648=1234567890123456 "
                    "2147483648>008=12345678901234567 7>1234567890123456789=9223372036854775807"},
        {"1 2 3\n1 2 3.\n1 2 -.5e+1\n1 2 1e-50\n", "1>2=3 1>2=3 1>2=-5 1>2=1e-50",
         .words = ":3: the weight is negative"},
        {"1 2 3\n1 2 1e\n", .words = ":2: the value '1e' is not a number"},
        {"1 2 3\n1 2 1.2.3\n", .words = ":2: the value '1.2.3' is not a number"},
        {"1 2 3\n1 2 --1\n", .words = ":2: the value '--1' is not a number"},
        {"1 2 3\n1 2 1e999\n", .words = ":2: the value '1e999' is not a finite"},
    };
    ASSERT_READINGS("graph.txt", cases);
}
