#include "cli/process.h"

#include <stdio.h>

TestSuite(cli_similarity_ratings, .fini = scratch_remove);

/* Movie 10 has the cosine 2/3 with movie 20 from one user, and 4/9 with movie 30 from two. */
#define COMPARE(...)                                                                               \
    GRAPHTOOL("similarity",                                                                        \
              write_text("ratings.csv", "userId,movieId,rating\n1,10,1\n2,10,2\n3,10,2\n3,20,5\n"  \
                                        "1,30,2\n2,30,1\n4,30,2\n"),                               \
              "--transpose", __VA_ARGS__)

Test(cli_similarity_ratings, lists_the_number_shared_and_the_titles) {
    const char *movies = write_text("movies.csv", "movieId,title\n10,\"Ten, The\"\n30,=Thirty\n");
    const char *pairs = scratch_path("pairs.csv");
    assert_outcome(
        COMPARE("--top", "1", "--shrink", "6", "--nodes", movies, "--validate", "-o", pairs), 0,
        "entries");
    cr_assert_str_eq(read_bytes(pairs, NULL),
                     "source,target,similarity,shared,source_name,target_name\n"
                     "10,30,0.11111111,2,\"Ten, The\",'=Thirty\n"
                     "20,10,0.0952381,1,,\"Ten, The\"\n"
                     "30,10,0.11111111,2,'=Thirty,\"Ten, The\"\n");
    assert_outcome(GRAPHTOOL("louvain", pairs), 0, "column 3 (similarity)");
    outcome result = COMPARE("--threshold", "0", "--min-shared", "2", "--rows", "1:");
    assert_outcome(result, 0, "entries");
    cr_assert_str_eq(result.out, "source\ttarget\tsimilarity\tshared\n30\t10\t0.44444445\t2\n");
    assert_outcome(COMPARE("--top", "1", "--shrink", "6", "-o", scratch_path("pairs.mtx")), 0,
                   "no place for the numbers of shared");
}

Test(cli_similarity_ratings, gives_no_user_a_movie_s_title) {
    assert_outcome(GRAPHTOOL("similarity", "datasets/ratings.csv", "--top", "1", "--nodes",
                             "datasets/movies.csv"),
                   1, "give --transpose");
    assert_outcome(
        COMPARE("--top", "1", "--nodes", write_text("users.csv", "userId,name\n10,Ann\n")), 1,
        "leave out --transpose");
}

Test(cli_similarity_ratings, refuses_what_has_no_meaning) {
    assert_outcome(COMPARE("--dense", "--shrink", "1"), 2, "go with --top");
    assert_outcome(COMPARE("--top", "1", "--shrink", "1", "--metric", "l1"), 2, "are distances");
    assert_outcome(COMPARE("--top", "1", "--min-shared", "2", "--prepare", "standardize"), 2,
                   "every column");
    assert_outcome(COMPARE("--top", "1", "--shrink", "-1"), 2, "--shrink");
    assert_outcome(COMPARE("--top", "1", "--shrink", "1", "--text-column", "a"), 2,
                   "--shrink does not go");
}

/* Each of 20 users gives the items 1 and 2 the same rating, which may be 0. */
static const char *write_ratings(const char *header, const char *user_prefix, const char *end) {
    char text[2048];
    int length = sprintf(text, "%s", header);
    for (int line = 0; line < 40; line++) {
        length += sprintf(text + length, "%s%d,%d,%d%s\n", user_prefix, line % 20, 1 + line / 20,
                          line % 5, end);
    }
    return write_text("log.csv", text);
}

Test(cli_similarity_ratings, never_takes_the_columns_of_ratings_for_features) {
    const char *path = write_ratings("", "", "");
    assert_outcome(GRAPHTOOL("similarity", path, "--transpose", "--top", "1", "--shrink", "5"), 1,
                   "--triplets");
    assert_outcome(GRAPHTOOL("similarity", path, "--top", "1", "--shrink", "5", "--from", "table"),
                   0, "entries");
    outcome result = GRAPHTOOL("similarity", path, "--transpose", "--top", "1", "--shrink", "16",
                               "--triplets", "1,2,3");
    cr_assert_str_eq(result.out,
                     "source\ttarget\tsimilarity\tshared\n1\t2\t0.5\t16\n2\t1\t0.5\t16\n");
    static const char *const headers[] = {"", "reviewerID,asin,overall,unixReviewTime\n",
                                          "user,book,stars,when\n"};
    for (int i = 0; i < 6; i++) {
        path = write_ratings(headers[i % 3], i < 3 ? "A" : "", ",1400000000");
        result = GRAPHTOOL("similarity", path, "--transpose", "--top", "1");
        assert_outcome(result, 1, "--triplets");
    }
}

Test(cli_similarity_ratings, keeps_users_and_items_apart_in_its_advice) {
    const char *path =
        write_text("books.csv", "User-ID,ISBN,Rating\n7,10X,3\n8,155,5\n7,155,3\n8,446,7\n");
    assert_outcome(GRAPHTOOL("similarity", path, "--top", "1"), 1, "use --triplets 1,2");
}
