"""Communities as clusters."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

from sklearn.base import ClusterMixin
from sklearn.utils import Tags

from .._arguments import whole
from .._arrays import Array
from .._communities import CommunityOptions, Partition, leiden, louvain, resolution_or_default
from .._devices import Device
from .._distance_mark import holds_distances
from .._frames import is_frame
from .._inputs import graph_input
from .._neighbors import neighbor_graph
from .._table import Table
from ._base import Estimator, RandomState, device_of, metric_of, seed_of
from ._precomputed import Distances, is_precomputed


@dataclass(eq=False, repr=False)
class Communities(ClusterMixin, Estimator):
    resolution: float | None = None
    _: KW_ONLY
    affinity: str = "umap"
    n_neighbors: int = 14
    metric: str = "minkowski"
    p: float = 2.0
    recall: float = 1.0
    objective: str = "modularity"
    effort: str = "default"
    random_state: RandomState = 0
    n_jobs: int | None = None
    device: Device | str = "auto"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.affinity == "precomputed":
            tags.input_tags.pairwise = tags.input_tags.positive_only = True
        return tags

    def fit(self, X: Array, y: object = None) -> Self:
        seed = seed_of(self.random_state)
        graph = self._graph(X, seed)
        options = CommunityOptions(
            seed=seed,
            objective=self.objective,
            effort=self.effort,
            device=device_of(self.device, self.n_jobs),
        )
        found = self._detect(graph, options)
        self.affinity_matrix_ = graph
        self.labels_ = found.labels
        self.n_clusters_ = found.count
        self.modularity_ = found.modularity
        return self

    def _graph(self, X: Array, seed: int) -> Array:
        if self.affinity == "precomputed":
            if isinstance(graph := graph_input(X), Table):
                self.n_features_in_ = graph.matrix.shape[1]
                return graph
            graph = self._rows(X, fitting=True)
            # Validation may give a copy, without the mark of distances or a frame's index.
            return X if holds_distances(X) or is_frame(X) else graph
        if self.affinity == "distance":
            raise ValueError("distances are not strengths; give another affinity, such as 'umap'")
        X = self._rows(X, fitting=True, least=2)
        k = min(whole("n_neighbors", self.n_neighbors, 1), X.shape[0] - 1)
        if is_precomputed(self.metric):
            return Distances(X, device_of(self.device, self.n_jobs)).graph(k, kind=self.affinity)
        metric, p = metric_of(self.metric, self.p)
        self._check_places(metric)
        return neighbor_graph(
            X,
            k,
            kind=self.affinity,
            metric=metric,
            p=p,
            recall=self.recall,
            seed=seed,
            device=device_of(self.device, self.n_jobs),
        )

    def _detect(self, graph: Array, options: CommunityOptions) -> Partition:
        raise NotImplementedError


class Louvain(Communities):
    """Clusters rows by `libgraph.louvain` on their `libgraph.neighbor_graph`.

    resolution: by default 1 for modularity, and the graph's weighted density for CPM.
    affinity: the graph's kind, or "precomputed" if X is a graph already.
    n_neighbors: the other rows that each is joined to, or all if there are fewer.
    metric: as for `NearestNeighbors`, so "precomputed" if X holds distances.

    A fit has `labels_`, `n_clusters_`, `modularity_` and the graph, `affinity_matrix_`.
    """

    def _detect(self, graph: Array, options: CommunityOptions) -> Partition:
        return louvain(graph, resolution=resolution_or_default(self.resolution), **options)


class Leiden(Communities):
    """`Louvain` by Leiden's method, with the same parameters and attributes."""

    def _detect(self, graph: Array, options: CommunityOptions) -> Partition:
        return leiden(graph, resolution=resolution_or_default(self.resolution), **options)
