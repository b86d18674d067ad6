#include "io/readings.h"

#define SPARSE "%%MatrixMarket matrix coordinate "
#define DENSE "%%MatrixMarket matrix array "
#define REAL SPARSE "real general\n"

TestSuite(matrix_market, .fini = scratch_remove);

Test(matrix_market, reads_every_field_and_symmetry) {
    static const reading_case cases[] = {
        {REAL "2 2 0\n", .entries = ""},
        {SPARSE "pattern symmetric\n2 2 2\n1 1\n2 1\n", .entries = "1>1 2>1"},
        {SPARSE "integer general\n1 1 1\n1 1 9223372036854775807\n",
         .entries = "1>1=9223372036854775807"},
        {SPARSE "real symmetric\n2 2 1\n1 2 5\n", .entries = "2>1=5"},
        {SPARSE "real symmetric\n2 2 2\n2 1 5\n1 2 5\n", .entries = "2>1=5"},
        {SPARSE "pattern symmetric\n3 3 5\n1 2\n3 1\n2 2\n2 1\n1 3\n", .entries = "2>1 2>2 3>1"},
        {SPARSE "real symmetric\n3 3 2\n3 1 4\n1 2 5\n", .entries = "3>1=4 2>1=5"},
        {SPARSE "real symmetric\n2 2 2\n2 1 5\n1 2 6\n", .words = ":4: a symmetric"},
        {SPARSE "real symmetric\n3 3 3\n2 1 5\n1 2 5\n3 1 1\n", .words = ":4: a symmetric"},
        {SPARSE "integer skew-symmetric\n2 2 1\n1 2 5\n", "2>1=-5", .words = "negative"},
        {SPARSE "integer skew-symmetric\n2 2 1\n1 2 5\n", "2>1=5", .weights = "abs"},
        {SPARSE "complex hermitian\n2 2 1\n1 2 3 4\n", "2>1=3i-4", .words = "complex"},
        {SPARSE "complex general\n2 2 1\n1 2 -3 4\n", "1>2=5", .weights = "abs"},
        {SPARSE "complex general\n2 2 1\n1 2 -3 nan\n", "1>2", .weights = "none"},
        {DENSE "real general\n2 3\n1\n2\n3\n4\n5\n6\n", .entries = "1 3 5 2 4 6"},
        {DENSE "real general\n1 2\n-7\n0\n", "1 0", .weights = "none"},
        {DENSE "integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", .entries = "1 2 3 2 4 5 3 5 6"},
        {DENSE "integer skew-symmetric\n3 3\n1\n2\n3\n", "0 -1 -2 1 0 -3 2 3 0",
         .words = "negative"},
        {DENSE "complex hermitian\n2 2\n1 0\n2 3\n4 0\n", "1i0 2i-3 2i3 4i0", .words = "complex"},
    };
    ASSERT_READINGS("matrix.mtx", cases);
}

Test(matrix_market, reads_what_other_programs_write) {
    static const reading_case cases[] = {
        {"  %%MatrixMarket matrix coordinate real general\n  % x\n  1 1 1\n  1 1 2",
         .entries = "1>1=2"},
        {"\xEF\xBB\xBF%matrixmarket MATRIX Coordinate Real General \r\n\r\n1 1 1\r\n% x\r\n1\t1 "
         "2\r\n",
         .entries = "1>1=2"},
        {REAL "1 1 4\n+1 01 +2\n1 1 1.5D+02\n1 1 .5\n1 1 1e-999\n",
         .entries = "1>1=2 1>1=150 1>1=0.5 1>1=0"},
        {REAL "1 1 1\n1 1 1234567890123456789012\n", .entries = "1>1=1.23456789012346e+21"},
        {SPARSE "integer general\n1 1 2\n1 1 3\n1 1 1000000000000000000000\n", "1>1=3 1>1=1e+21",
         .words = "kept as float64"},
    };
    ASSERT_READINGS("any-name.txt", cases);
}

Test(matrix_market, without_a_banner_is_an_edge_list_unless_that_is_ambiguous) {
    static const reading_case cases[] = {
        {"\n5 1\n2 3\n", "5>1 2>3", .words = "read as an edge list"},
        {"1 2 1\n2 3 1\n", "1>2=1 2>3=1", .words = "read as an edge list"},
        {"3 3 1\n1 2 5\n", .words = "--from mtx or --from edges"},
        {"3 3 1\n1 2 5\n", "3>3=1 1>2=5", .format = "edges"},
        {"3 3 1\n1 2 5\n", "1>2=5", "no Matrix Market banner", .format = "mtx"},
    };
    ASSERT_READINGS("matrix.MTX", cases);
}

Test(matrix_market, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {SPARSE "text general\n", .words = "matrix.mtx:1: the banner has 'text'"},
        {DENSE "pattern general\n", .words = ":1: a pattern must be"},
        {REAL "% only\n", .words = ":2: the file ends before its size line"},
        {REAL "2 -2 1\n", .words = ":2: the size line"},
        {SPARSE "real symmetric\n2 3 0\n", .words = ":2: the matrix is 2 x 3"},
        {REAL "2 2 2\n1 1 1\n", .words = ":3: the file ends after 1 of the 2 entries"},
        {REAL "2 2 1\n1 1 1\n\n2 2 1\nbad\n", .words = ":5: there are more entries than the 1"},
        {REAL "2 2 1\n0 1 1\n", .words = ":3: the row is '0'"},
        {REAL "2 2 1\n1 3 1\n", .words = ":3: the column is '3'"},
        {REAL "2 2 1\n18446744073709551617 1 1\n", .words = ":3: the row is"},
        {REAL "2 2 1\n1 1\n", .words = ":3: the value is missing"},
        {REAL "2 2 1\n1 1 1,5\n", .words = ":3: the value '1,5' has a comma"},
        {REAL "2 2 1\n1 1 inf\n", .words = ":3: the value 'inf'"},
        {REAL "2 2 1\n1 1 1 1\n", .words = ":3: '1' follows a whole entry"},
        {SPARSE "integer general\n2 2 1\n1 1 1.5\n", .words = ":3: the value '1.5' is not an int"},
        {REAL "2 2 0\n", .words = "no column 'rating'", .weights = "rating"},
    };
    ASSERT_READINGS("matrix.mtx", cases);
}

Test(matrix_market, allocates_nothing_on_a_header_s_word) {
    static const reading_case cases[] = {
        {REAL "2 2 18446744073709551615\n1 1 1\n", .words = ":2: the size line"},
        {REAL "2 2 9000000000000000000\n1 1 1\n", .words = ":3: the file ends after 1"},
        {DENSE "real general\n4294967296 4294967296\n1\n", .words = ":2: the matrix is"},
        {DENSE "real symmetric\n2147483647 2147483647\n1\n", .words = ":3: the file ends after 1"},
        {REAL "2147483647 2147483647 1\n2147483647 1 1\n", .entries = "2147483647>1=1"},
    };
    ASSERT_READINGS("matrix.mtx", cases);
}
