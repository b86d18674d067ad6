#include "cli/process.h"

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
