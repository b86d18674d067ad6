"""From rows of features to their communities in one call."""

import dataclasses

from . import _core
from ._arguments import choose, real, whole
from ._arrays import Array
from ._communities import Partition, community_options, fetch_partition
from ._devices import Device
from ._job import Job, start
from ._neighbors import Neighbors, fetch_neighbors, knn_options
from ._pca import PcaModel, fetch_model


@dataclasses.dataclass(frozen=True, eq=False)
class PipelineResult:
    """Each step's result, or None for a step that did not run.

    columns: the variable columns that "counts" kept, in ascending order. The model has just those.
    seconds: the time of each step, by its name.
    """

    columns: Array | None
    model: PcaModel | None
    scores: Array | None
    neighbors: Neighbors
    graph: Array
    communities: Partition
    seconds: dict[str, float]


def fetch_result(job: Job, run: _core.Pipeline) -> PipelineResult:
    model, scores, lists = run.model, run.scores, run.neighbors
    return PipelineResult(
        columns=job.fetch_vector(run.columns) if run.columns.rows > 0 else None,
        model=None if model is None else fetch_model(job, model),
        scores=None if scores is None else job.fetch_matrix(scores),
        neighbors=fetch_neighbors(job, lists, lists.indices.rows // lists.rows),
        graph=job.fetch_csr(run.graph),
        communities=fetch_partition(job, run.communities),
        seconds=run.seconds,
    )


def pipeline(
    rows: Array,
    *,
    prepare: str = "none",
    variable_columns: int = 2000,
    components: int | None = None,
    whiten: bool = False,
    search_rows: bool = False,
    k: int | None = None,
    metric: str = "euclidean",
    p: float = 2.0,
    recall: float = _core.pipeline_recall,
    kind: str = "umap",
    resolution: float = 1.0,
    objective: str = "modularity",
    effort: str = "default",
    seed: int = 0,
    device: Device | str = "auto",
) -> PipelineResult:
    """Runs `prepare`, `pca`, `neighbor_graph` and `leiden` on one device, with scanpy's defaults.

    prepare: a method of `prepare`. Give "counts" for single cells.
    variable_columns: the number that "counts" keeps; 0 keeps all.
    components: by default 50, or as many as there are; 0 skips PCA.
    search_rows: searches the prepared rows, and not their scores.
    k: by default 14, or as many as there are. scanpy's 15 count the row itself.
    The other keywords go to their steps.
    """
    leiden = community_options(
        real("resolution", resolution), seed=seed, objective=objective, effort=effort
    )
    with start(device, rows) as job:
        run = _core.run_pipeline(
            job.context,
            job.matrix("rows", rows),
            choose("prepare", prepare, _core.Preparation),
            whole("variable_columns", variable_columns),
            None if components is None else whole("components", components),
            bool(whiten),
            bool(search_rows),
            None if k is None else whole("k", k, 1),
            knn_options(job, metric, p, None, False, recall, seed),
            choose("kind", kind, _core.Kind),
            leiden,
        )
        return fetch_result(job, run)
