"""From rows of features to their communities in one call."""

import dataclasses

import numpy as np

from . import _core
from ._anndata import AnnData, is_anndata
from ._arguments import FilePath, choose, file_name, settle_metric, warn_caller, whole
from ._arrays import Array
from ._cells import Cells, Selection, fetch_cells, refuse_genes_by_cells
from ._columns import pick_if_places
from ._communities import Partition, community_options, fetch_partition, resolution_or_default
from ._devices import Device
from ._inputs import matrix_input
from ._job import Job, start, start_pca
from ._layout import layout_dimensions, layout_options
from ._markers import Markers, fetch_markers
from ._neighbors import Neighbors, fetch_neighbors, knn_options
from ._pca import PcaModel, fetch_model, names_of_columns
from ._report import check_report_path, write_report
from ._scanpy_input import cell_input
from ._scanpy_results import Annotation
from ._table import cells_file_of


@dataclasses.dataclass(frozen=True, eq=False)
class PipelineResult:
    """Each step's result, or None for a step that did not run.

    columns: the variable columns that "counts" kept, in ascending order. The model has just those.
    seconds: the time of each step, by its name.
    prepare: the preparation that was used.
    cells: the measures of all rows, if they were taken for cells. The other results then have only
        the rows `cells.kept`, in that order.
    adata: the AnnData that was filled, or if it lost cells, a filled copy that has only the others.
    """

    columns: Array | None
    model: PcaModel | None
    scores: Array | None
    neighbors: Neighbors
    graph: Array
    communities: Partition
    seconds: dict[str, float]
    prepare: str
    layout: Array | None
    cells: Cells | None = None
    markers: Markers | None = None
    adata: AnnData = dataclasses.field(default=None, repr=False)


def fetch_result(job: Job, run: _core.Pipeline, rows: Array, cells: _core.Cells) -> PipelineResult:
    # A model of prepared rows gets no column names, or `transform` would pick the columns with
    # those names out of unprepared rows and silently give wrong scores.
    names = names_of_columns(rows) if run.preparation is _core.Preparation.none else None
    model, scores, lists = run.model, run.scores, run.neighbors
    return PipelineResult(
        columns=job.fetch_vector(run.columns) if run.columns.rows > 0 else None,
        model=None if model is None else fetch_model(job, model, names),
        scores=None if scores is None else job.fetch_matrix(scores),
        neighbors=fetch_neighbors(job, lists, lists.indices.rows // lists.rows),
        graph=job.fetch_csr(run.graph),
        communities=fetch_partition(job, run.communities),
        seconds=run.seconds,
        prepare=run.preparation.name,
        layout=job.fetch_dense(run.layout) if run.layout.rows > 0 else None,
        cells=fetch_cells(job, cells) if cells.measured else None,
    )


def find_markers(
    job: Job, run: _core.Pipeline, matrix: _core.Matrix, input: str | None
) -> _core.Markers:
    if input != "logs":
        return _core.pipeline_markers(job.context, run, matrix)
    found, choices = run.communities, (_core.MarkerTest.wilcoxon, _core.MarkerInput.logs)
    return _core.markers(job.context, matrix, found.levels[-1], found.count, *choices, 0)


def pipeline(
    rows: Array,
    *,
    empty_droplets: str = "auto",
    min_counts: int | None = None,
    max_counts: int | None = None,
    min_genes: int | None = None,
    max_genes: int | None = None,
    max_mito_share: float | None = None,
    prepare: str | None = None,
    variable_columns: int = 2000,
    components: int | None = None,
    whiten: bool = False,
    search_rows: bool = False,
    k: int | None = None,
    metric: str | None = None,
    p: float | None = None,
    recall: float = _core.pipeline_recall,
    kind: str = "umap",
    resolution: float | None = None,
    objective: str = "modularity",
    effort: str = "default",
    layout: bool | None = None,
    dimensions: int = 2,
    min_dist: float = 0.5,
    spread: float = 1.0,
    epochs: int | None = None,
    seed: int = 0,
    markers: bool | None = None,
    report: FilePath | None = None,
    output: FilePath | None = None,
    layer: str | None = None,
    suffix: str = "",
    overwrite: bool = False,
    device: Device | str = "auto",
) -> PipelineResult:
    """Runs `prepare`, `pca`, `neighbor_graph` and `leiden` on one device, with scanpy's defaults.

    An AnnData also gets the results, under scanpy's keys, and by default the layout and the markers
    too. It keeps its X and all its cells: if any are dropped, go on with the result's `adata`.

    empty_droplets: "auto" drops them from a raw 10x table, with a warning that the results have
        fewer rows. "drop" does so for any raw counts and without a warning, and "keep" never does.
    min_counts to max_mito_share: the limits of `select_cells`.
    prepare: a method of `prepare`. The default is "counts" for a 10x table, and for a sparse matrix
        of whole numbers from 0 up that are not all 0 or 1. Otherwise it is "none". The table of an
        .h5ad needs a choice if it has fractions and no negative value.
    variable_columns: the number that "counts" keeps; 0 keeps all.
    components: by default 50, or as many as there are; 0 skips PCA.
    search_rows: searches the prepared rows, and not their scores.
    k: by default 14, or as many as there are. scanpy's 15 count the row itself.
    layout: also runs `layout` on the graph, as a report does.
    markers: also finds each community's `markers` among all the columns, taking them as counts.
    report: a path at which to write a page of HTML about the communities and their features.
    output: an .h5ad in which to write the results, with the layout and any markers, and with all
        the annotations of the 10x data or the .h5ad that `read_matrix` read.
    layer: an AnnData's matrix to use in place of X, as for `as_matrix`.
    suffix: ends each key that an AnnData gets, as in obs["leiden_2"].
    overwrite: lets results replace what an AnnData has under their keys. Otherwise that is an
        error, unless it is an earlier run's unchanged result.
    The other keywords go to their steps.
    """
    refuse_genes_by_cells(rows)
    selection = Selection(
        empty_droplets, min_counts, max_counts, min_genes, max_genes, max_mito_share
    )
    annotation = None
    marker_input: str | None = "counts"
    if is_anndata(rows):
        annotation = Annotation(rows, layer, suffix)
        rows, prepare, marker_input, selection = cell_input(rows, layer, prepare, selection)
        layout = layout is None or layout
        markers = marker_input is not None if markers is None else markers
        if not overwrite:
            genes = prepare == "counts" and variable_columns != 0
            annotation.check(
                pca=components != 0, genes=genes, layout=layout, markers=markers, cells=False
            )
    elif layer is not None or suffix or overwrite:
        raise TypeError("layer, suffix and overwrite are only for an AnnData; leave them out")
    rows = matrix_input("rows", rows, metric)
    source = cells_file_of(rows)
    if output is not None and source is None:
        raise TypeError(
            "output is for a table that read_matrix gave from 10x data or an .h5ad; an AnnData "
            "gets the results itself, and has write_h5ad"
        )
    leiden = community_options(
        resolution_or_default(resolution), seed=seed, objective=objective, effort=effort
    )
    begin = start if components == 0 else start_pca
    with begin(device, rows) as job:
        check_report_path(job, report)
        if output is not None and source is not None:
            _core.check_h5ad_path(job.context, file_name(output), source)
        suited, preparation = selection.suited_to(job, rows, prepare)
        # Without their names, the rows are neither measured nor taken for droplets.
        named = rows if marker_input == "counts" else None
        cells = suited.apply(job, named, job.matrix("rows", pick_if_places("rows", rows, metric)))
        if annotation is None and selection == Selection() and cells.empty_below > 0:
            warn_caller(
                f"empty droplets were dropped, so the results have {cells.kept.rows} of the "
                f"{cells.counts.rows} rows; `cells.kept` of the result lists them, and "
                "empty_droplets='drop' or 'keep' ends this warning"
            )
        matrix = cells.matrix
        run = _core.run_pipeline(
            job.context,
            matrix,
            preparation,
            whole("variable_columns", variable_columns),
            None if components is None else whole("components", components),
            bool(whiten),
            bool(search_rows),
            None if k is None else whole("k", k, 1),
            knn_options(job, metric, p, None, False, recall, seed),
            choose("kind", kind, _core.Kind),
            leiden,
            layout_dimensions(dimensions) if layout or (report, output) != (None, None) else 0,
            layout_options(min_dist, spread, epochs, seed),
        )
        if markers is None and output is not None:
            markers = preparation is _core.Preparation.counts
        found = find_markers(job, run, matrix, marker_input) if markers else None
        if output is not None and source is not None:
            _core.write_h5ad(job.context, file_name(output), source, cells, run, found)
        if report is not None:
            # Only a report of counts shows markers, which it would otherwise find again.
            shown = found if run.preparation is _core.Preparation.counts else None
            write_report(
                job,
                report,
                rows,
                "Leiden",
                run.graph,
                run.communities,
                matrix,
                run,
                cells=cells,
                markers=shown,
            )
        result = fetch_result(job, run, rows, cells)
        if found is not None:
            labels = np.arange(result.communities.count)
            result = dataclasses.replace(result, markers=fetch_markers(job, found, rows, labels))
    if annotation is None:
        return result
    name = settle_metric(metric, p, "euclidean")[0]
    params = {"method": kind, "metric": name, "random_state": seed}
    return dataclasses.replace(result, adata=annotation.fill(result, params, overwrite=overwrite))
