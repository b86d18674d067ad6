/* Texts that list a sparse matrix whose rows and columns are different things. */
#include "io/readings.h"

TestSuite(two_sides, .fini = scratch_remove);

Test(two_sides, ratings_are_users_by_movies) {
    static const char entries[] = "1>1=4 1>20=3.5 2>1=5";
    static const char movielens[] = "userId,movieId,rating,timestamp\n1,1,4.0,964982703\n"
                                    "1,20,3.5,964982224\n2,1,5.0,964983815\n";
    static const reading_case cases[] = {
        {movielens, entries, FEATURES, .rows = "1 2", .cols = "1 20"},
        {movielens, entries, .rows = "1 2", .cols = "1 20"},
        {movielens, entries, .format = "edges", .rows = "1 2", .cols = "1 20"},
        {"User-ID;ISBN;Book-Rating\n1;1;4\n1;20;3,5\n2;1;5\n", entries, FEATURES, .cols = "1 20"},
        {"user_id,anime_id,rating\n1,1,4\n1,20,3.5\n2,1,5\n", entries, FEATURES, .cols = "1 20"},
        {"time,rating,movieId,userId\n9,4,1,1\n9,3.5,20,1\n9,5,1,2\n", entries, FEATURES},
        {"id,user_id,movie_id,rating\n7,1,1,4\n8,1,20,3.5\n9,2,1,5\n", entries, FEATURES},
        {"user,product,quantity,price\n1,1,4,9\n1,20,3.5,8\n2,1,5,9\n", entries, FEATURES},
        {"query\tmatch\tweight\n1\t1\t4\n1\t20\t3.5\n2\t1\t5\n", entries, FEATURES},
        {"row,col,value\n1,1,4\n1,20,3.5\n2,1,5\n", entries, FEATURES, .cols = "1 20"},
        {",customer,product,quantity\n0,1,1,4\n1,1,20,3.5\n2,2,1,5\n", entries, FEATURES},
        {"t,stars,what,who\n9,4,1,1\n9,3.5,20,1\n9,5,1,2\n", entries, FEATURES,
         .triplets = "who,what,stars", .rows = "1 2", .cols = "1 20"},
        {"ann,Alien,4\nann,Heat,3\nbob,Alien,5\n", "ann>Alien=4 ann>Heat=3 bob>Alien=5", FEATURES,
         .rows = "ann bob", .cols = "Alien Heat"},
        {"% bip unweighted\n1 1\n1 2\n", "1>1 1>2", .rows = "1", .cols = "1 2"},
    };
    ASSERT_READINGS("ratings.csv", cases);
}

Test(two_sides, are_asked_about_where_rows_of_features_are_as_likely) {
    static const char bare[] =
        "196\t242\t3\t881250949\n186\t302\t3\t891717742\n22\t77\t1\t878887116\n";
    static const reading_case cases[] = {
        {bare, .words = "--triplets ROW,COLUMN,VALUE", FEATURES},
        {bare, "196>242=3 186>302=3 22>77=1", FEATURES, .triplets = "1,2,3"},
        {"1,10,4.0\n1,20,3.5\n2,10,5.0\n", .words = "--triplets", FEATURES},
        {"who,what,rating\n1,10,4.0\n1,20,3.5\n2,10,5.0\n", .words = "--triplets", FEATURES},
        {"who,what,mark\n1,10,4\n1,20,3\n2,10,5\n2,20,1\n", .words = "--triplets", FEATURES},
        {"shop_id,staff_id,age,rating\n1,7,30,4\n1,8,40,3\n", .words = "--triplets", FEATURES},
        {"0 1\n1 2\n2 3\n", .words = "--from edges", FEATURES},
        {"0 1\n1 2\n2 3\n", "0 1 1 2 2 3", FEATURES, .format = "table"},
        {"0,0\n0,1\n1,0\n", "0 0 0 1 1 0", FEATURES},
        {"1,2\n3,4\n5,6\n", "1 2 3 4 5 6", FEATURES},
        {"x,y,z\n1,10,4\n1,20,3\n2,10,5\n", "1 10 4 1 20 3 2 10 5", FEATURES},
        {"a,b,c\n1,2,3\n", .words = "'d' is not another of its 3 columns", .triplets = "a,d"},
        {"a,b,c\n1,2,3\n", .words = "--ends needs two columns", .ends = "a,b,c"},
    };
    ASSERT_READINGS("ratings.txt", cases);
}

Test(two_sides, are_a_bipartite_graph_whose_sides_share_no_vertex) {
    static const reading_case cases[] = {
        {"query\tmatch\tsimilarity\n1\t2\t0.5\n2\t1\t0.25\n",
         "query:1>match:2=0.5 query:2>match:1=0.25", GRAPH,
         .rows = "match:1 match:2 query:1 query:2"},
        {"person,film\nann,Alien\nbob,Alien\n", "ann>Alien bob>Alien", GRAPH,
         .rows = "Alien ann bob"},
        {"% bip unweighted\n1 1\n", "row:1>column:1", GRAPH},
        {"query,subject,score\np1,p2,1\np2,p1,2\n", "p1>p2=1 p2>p1=2", GRAPH, .rows = "p1 p2"},
        {"author,paper\nann,bob\nbob,ann\n", "ann>bob bob>ann", GRAPH, .rows = "ann bob"},
        {"start_station_id,end_station_id\n1,2\n2,3\n", "1>2 2>3", GRAPH, .rows = "1 2 3"},
        {"PULocationID,DOLocationID\n1,2\n2,3\n", "1>2 2>3", GRAPH, .rows = "1 2 3"},
        {"id,parent_id\n2,1\n3,1\n", "2>1 3>1", GRAPH, .rows = "1 2 3"},
        {"user_id,friend_id\n1,2\n2,3\n", "1>2 2>3", GRAPH, .rows = "1 2 3"},
        {"row,col,value\n1,2,1\n2,3,1\n", "1>2=1 2>3=1", GRAPH, .rows = "1 2 3"},
        {"shop_id,town_id\n1,7\n2,7\n", "1>7 2>7", GRAPH, .rows = "1 2 7"},
        {"shop_id,town_id\n1,2\n2,3\n", .words = "may be one vertex or two", GRAPH},
        {"shop_id,town_id\n1,2\n2,3\n", "1>2 2>3", GRAPH, .ends = "1,2"},
        {"shop_id,town_id\n1,2\n2,3\n", "shop_id:1>town_id:2 shop_id:2>town_id:3", GRAPH,
         .triplets = "1,2"},
    };
    ASSERT_READINGS("pairs.csv", cases);
}

Test(two_sides, repeats_are_merged_whichever_side_is_larger) {
    static const reading_case cases[] = {
        {"userId,movieId\n1,5\n1,3\n1,5\n1,1\n1,4\n1,2\n1,5\n", "1>1=1 1>2=1 1>3=1 1>4=1 1>5=3",
         FEATURES, .weights = "count"},
        {"userId,movieId\n5,1\n3,1\n5,1\n1,1\n4,1\n2,1\n5,1\n", "1>1=1 2>1=1 3>1=1 4>1=1 5>1=3",
         FEATURES, .weights = "count"},
        {"% bip dynamic\n1 5 1\n1 3 1\n1 4 1\n1 2 1\n1 1 1\n1 5 -1\n", "1>1 1>2 1>3 1>4",
         .rows = "1"},
    };
    ASSERT_READINGS("log.csv", cases);
}
