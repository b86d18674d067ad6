/* The commands louvain and leiden, which are as in graphtool. */
#pragma once

int sharded_louvain_main(int argc, char **argv);
int sharded_leiden_main(int argc, char **argv);
