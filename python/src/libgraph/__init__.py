"""Graph analytics with the same results on the GPU and the CPU.

Functions take the dense and sparse arrays of NumPy, SciPy, CuPy and PyTorch, and return arrays of
the same library. They also take graphs of NetworkX and igraph, data frames and AnnData, and answer
under the vertices' own names. `libgraph.validate` checks results, and `libgraph.estimators` has
scikit-learn estimators.
"""

from . import _core, validate
from ._attributes import attribute_labels, with_attributes, write_graphml
from ._cells import Cells, select_cells
from ._centrality import Betweenness, PageRank, betweenness, pagerank, top_scores
from ._clean import Description, clean, describe
from ._cohesion import Cores, Triangles, cores, triangles
from ._communities import (
    CommunityOptions,
    Components,
    Partition,
    components,
    contract,
    leiden,
    louvain,
    symmetrize,
)
from ._devices import Device, Gpu, devices, free_memory
from ._files import read_graph, read_matrix
from ._generate import generate_planted, generate_points, generate_rmat
from ._inputs import as_graph, as_matrix, to_edges
from ._keys import ByName
from ._layout import layout, place
from ._markers import Markers, markers, write_markers
from ._matches import Matches, Records, match_texts, read_records, write_groups, write_matches
from ._members import Bridges, Members, bridges, members, write_bridges, write_members
from ._neighbors import (
    Classification,
    Index,
    Neighbors,
    classify,
    knn,
    neighbor_graph,
    radius_neighbors,
)
from ._network import Network, read_network
from ._outputs import outputs_together
from ._paths import Hops, Paths, PathTree, breadth_first, neighborhood, shortest_paths
from ._pca import PcaModel, pca, read_pca
from ._picture import write_picture
from ._pipeline import PipelineResult, pipeline
from ._prepare import prepare
from ._row_files import read_labels, write_labels, write_matrix
from ._scores import Agreement, Scores, compare_labels, score
from ._similarity import (
    Lists,
    similarity,
    similarity_edges,
    similarity_lists,
    similarity_pairs,
    similarity_tiles,
)
from ._subgraph import Subgraph, subgraph
from ._table import Labels, Table
from ._vertex_files import VertexList, read_vertices, write_graph, write_results

__version__: str = _core.version
METRICS: tuple[str, ...] = _core.metrics

__all__ = [
    "METRICS",
    "Agreement",
    "Betweenness",
    "Bridges",
    "ByName",
    "Cells",
    "Classification",
    "CommunityOptions",
    "Components",
    "Cores",
    "Description",
    "Device",
    "Gpu",
    "Hops",
    "Index",
    "Labels",
    "Lists",
    "Markers",
    "Matches",
    "Members",
    "Neighbors",
    "Network",
    "PageRank",
    "Partition",
    "PathTree",
    "Paths",
    "PcaModel",
    "PipelineResult",
    "Records",
    "Scores",
    "Subgraph",
    "Table",
    "Triangles",
    "VertexList",
    "as_graph",
    "as_matrix",
    "attribute_labels",
    "betweenness",
    "breadth_first",
    "bridges",
    "classify",
    "clean",
    "compare_labels",
    "components",
    "contract",
    "cores",
    "describe",
    "devices",
    "free_memory",
    "generate_planted",
    "generate_points",
    "generate_rmat",
    "knn",
    "layout",
    "leiden",
    "louvain",
    "markers",
    "match_texts",
    "members",
    "neighbor_graph",
    "neighborhood",
    "outputs_together",
    "pagerank",
    "pca",
    "pipeline",
    "place",
    "prepare",
    "radius_neighbors",
    "read_graph",
    "read_labels",
    "read_matrix",
    "read_network",
    "read_pca",
    "read_records",
    "read_vertices",
    "score",
    "select_cells",
    "shortest_paths",
    "similarity",
    "similarity_edges",
    "similarity_lists",
    "similarity_pairs",
    "similarity_tiles",
    "subgraph",
    "symmetrize",
    "to_edges",
    "top_scores",
    "triangles",
    "validate",
    "with_attributes",
    "write_bridges",
    "write_graph",
    "write_graphml",
    "write_groups",
    "write_labels",
    "write_markers",
    "write_matches",
    "write_matrix",
    "write_members",
    "write_picture",
    "write_results",
]
