"""Graph analytics with the same results on the GPU and the CPU.

Functions take the dense and sparse arrays of NumPy, SciPy, CuPy and PyTorch, and return arrays of
the same library. `libgraph.validate` checks results, and `libgraph.estimators` has scikit-learn
estimators.
"""

from . import _core, validate
from ._clean import Description, clean, describe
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
from ._files import read_graph, read_labels, read_matrix, write_labels, write_matrix
from ._generate import generate_planted, generate_points, generate_rmat
from ._neighbors import Classification, Index, Neighbors, classify, knn, neighbor_graph
from ._outputs import outputs_together
from ._pca import PcaModel, pca, read_pca
from ._pipeline import PipelineResult, pipeline
from ._prepare import prepare
from ._scores import Agreement, Scores, compare_labels, score
from ._similarity import (
    Lists,
    similarity,
    similarity_edges,
    similarity_lists,
    similarity_pairs,
    similarity_tiles,
)
from ._table import Labels, Table

__version__: str = _core.version
METRICS: tuple[str, ...] = _core.metrics

__all__ = [
    "METRICS",
    "Agreement",
    "Classification",
    "CommunityOptions",
    "Components",
    "Description",
    "Device",
    "Gpu",
    "Index",
    "Labels",
    "Lists",
    "Neighbors",
    "Partition",
    "PcaModel",
    "PipelineResult",
    "Scores",
    "Table",
    "classify",
    "clean",
    "compare_labels",
    "components",
    "contract",
    "describe",
    "devices",
    "free_memory",
    "generate_planted",
    "generate_points",
    "generate_rmat",
    "knn",
    "leiden",
    "louvain",
    "neighbor_graph",
    "outputs_together",
    "pca",
    "pipeline",
    "prepare",
    "read_graph",
    "read_labels",
    "read_matrix",
    "read_pca",
    "score",
    "similarity",
    "similarity_edges",
    "similarity_lists",
    "similarity_pairs",
    "similarity_tiles",
    "symmetrize",
    "validate",
    "write_labels",
    "write_matrix",
]
