/* libgraph: graph analytics with the same results on the GPU and the CPU. */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include <graph/array.h>
#include <graph/attributes.h>
#include <graph/centrality.h>
#include <graph/classify.h>
#include <graph/clean.h>
#include <graph/cohesion.h>
#include <graph/columns.h>
#include <graph/community.h>
#include <graph/context.h>
#include <graph/contrast.h>
#include <graph/describe.h>
#include <graph/device.h>
#include <graph/generate.h>
#include <graph/knn.h>
#include <graph/label_file.h>
#include <graph/lists.h>
#include <graph/matrix.h>
#include <graph/members.h>
#include <graph/metric.h>
#include <graph/names.h>
#include <graph/neighbor_graph.h>
#include <graph/network.h>
#include <graph/numbering.h>
#include <graph/outputs.h>
#include <graph/partition.h>
#include <graph/paths.h>
#include <graph/pca.h>
#include <graph/pipeline.h>
#include <graph/report.h>
#include <graph/score.h>
#include <graph/share.h>
#include <graph/similarity.h>
#include <graph/status.h>
#include <graph/store.h>
#include <graph/subgraph.h>
#include <graph/table.h>
#include <graph/tenx.h>
#include <graph/text_file.h>
#include <graph/validate.h>
#include <graph/validate_analytics.h>
#include <graph/vertex_file.h>
#include <graph/write.h>

#endif
