/* Labels and scores go to a name of no known format as TSV, but these extensions would promise what
 * the file is not. */
#ifndef GRAPH_SRC_IO_STREAM_FOREIGN_EXTENSIONS_H
#define GRAPH_SRC_IO_STREAM_FOREIGN_EXTENSIONS_H

#define FOREIGN_EXTENSIONS                                                                         \
    "npz mtx json xlsx xls parquet h5 hdf5 h5ad graphml gml gexf zip tar xz bz2"

#endif
