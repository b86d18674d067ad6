#include "io/readings.h"

#include <stdio.h>

TestSuite(word_vectors, .fini = scratch_remove);

/* 1 and -2 as float32. */
#define ONE "\x00\x00\x80\x3F"
#define MINUS_TWO "\x00\x00\x00\xC0"

Test(word_vectors, any_text_is_a_word) {
    static const reading_case cases[] = {
        {"4 2\n# 0.5 1 \n\" 2 3 \n. . . 4 5\nTotal 6 7\n", "0.5 1 2 3 4 5 6 7", FEATURES,
         .rows = "# \" . . . Total"},
        {"2 2\r\n17 0.5 1\r\n3 2 3\r\n", "0.5 1 2 3", .rows = "17 3"},
        {"3 2\na 0.5 1\na 2 3\nb 4 5\n", "0.5 1 4 5", "'a' is listed again", .rows = "a b"},
        {"7 0.5 1\n, 2 3\n", "0.5 1 2 3", .format = "word2vec", .rows = "7 ,"},
    };
    ASSERT_READINGS("words.vec", cases);
    ASSERT_READINGS("words.txt", cases);
}

Test(word_vectors, refuses_text_that_does_not_match_its_first_line) {
    static const reading_case cases[] = {
        {"3 2\na 0.5 1\n", .words = "has 1 words, and its first line declares 3"},
        {"2 2\na 0.5 1\nb 2", .words = ":3: 'b' has fewer than 2 values"},
        {"2 2\na 0.5 1\nb 2 3 4\n", .words = ":3: 'b' has more than 2 values"},
        {"2 2\na 0.5 1\nb 2 nan\n", .words = ":3: the value 'nan' is not a finite"},
        {"4000000000 2\na 0.5 1\n", .words = ":1: the matrix is 4000000000 x 2"},
        {"2000000000 2000000000\na 0.5 1\n", .words = ":2: 'a' has fewer than 2000000000"},
    };
    ASSERT_READINGS("words.vec", cases);
}

Test(word_vectors, a_repeat_in_glove_does_not_turn_the_words_into_labels) {
    char text[2048];
    char *end = text;
    for (int row = 0; row <= 70; row++) {
        end += sprintf(end, "w%d 0.5 1.5 %d.25\n", row % 70, row);
    }
    const reading_case cases[] = {{text, .words = ":71: the word 'w0' is above too; use --from"}};
    ASSERT_READINGS("glove.txt", cases);
}

#define ASSERT_BINARY(bytes, ...)                                                                  \
    assert_reading(context, write_bytes("words", bytes, sizeof(bytes) - 1),                        \
                   &(reading_case){FEATURES, __VA_ARGS__})

Test(word_vectors, reads_binary_rows_with_or_without_newlines) {
    graph_context *context = open_context("cpu");
    ASSERT_BINARY("2 2\nx " ONE MINUS_TWO "\né " ONE ONE "\n", .entries = "1 -2 1 1", .rows = "x é",
                  .words = "negative");
    ASSERT_BINARY("3 1\nx " ONE "x " MINUS_TWO "y " ONE, .entries = "1 1", .rows = "x y",
                  .words = "listed again");
    ASSERT_BINARY("2 2\nx " ONE ONE "y " ONE, .words = "ends inside row 1");
    ASSERT_BINARY("2000000000 1\nx " ONE, .words = "has 1 words");
    ASSERT_BINARY("2 2000000000\nx " ONE, .words = "ends inside row 0");
    ASSERT_BINARY("2 1\nx " ONE ONE "y " ONE ONE, .words = "row 1 (from 0) does not begin");
    ASSERT_BINARY("1 1\nx \x00\x00\xC0\x7F", .words = "NaN");
    close_context(context);
}
