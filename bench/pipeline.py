"""From features on the device to their communities there, in one call, with each step's time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy

from communities import MODULARITY_TOLERANCE, score
from devices import place
from job import Case, Job, Row, Settings, shape_of
from libgraph import _core
from libgraph._communities import community_options
from libgraph._layout import layout_options
from library import fetch, fetch_csr, open_context, peak_with_input, sparse_matrix, view
from timing import measure
from workloads import CSR_PARTS, Workload, xp

STEPS = ("prepare", "pca", "knn", "graph", "leiden", "layout")
VARIABLE_COLUMNS = 2000


@dataclass(frozen=True)
class Task:
    preparation: str = "none"
    components: int = 0  # no PCA
    k: int = 15
    whole_job: bool = False  # also the cells' measures, the layout and the markers


def check(row: Row, context: _core.Context, result: _core.Pipeline, data: Workload) -> None:
    """Recomputes the modularity, and says how pure the communities are in any known groups."""
    arrays = map(xp.asarray, fetch_csr(context, result.graph))
    graph = dict(zip(CSR_PARTS, arrays, strict=True))
    labels = place(fetch(context, result.communities.labels), "cpu")
    graph["shape"] = xp.asarray([len(labels)] * 2)
    row.figures["recall"] = f"{result.neighbors.recall:.4f}"
    if not abs(score(row, graph, labels) - result.communities.modularity) <= MODULARITY_TOLERANCE:
        row.wrong, row.note = True, "WRONG: it reports another modularity"
    elif "labels" in data:
        groups = place(data["labels"], "cpu")
        contingency = numpy.zeros((labels.max() + 1, groups.max() + 1))
        numpy.add.at(contingency, (labels, groups), 1)
        row.note = f"purity {contingency.max(axis=1).sum() / len(labels):.4f}"


def run_libgraph(task: Task, settings: Settings, data: Workload, device: str) -> Row:
    row, shape = Row("libgraph", device), shape_of(data)
    arrays = [place(data[part], device) for part in (("x",) if "x" in data else CSR_PARTS)]
    context, views = open_context(device, settings.threads), [view(array) for array in arrays]
    # Everything but the task's own settings has the pipeline's default.
    knn = _core.KnnOptions(context, "euclidean", 2, None, False, _core.pipeline_recall, 0)
    reduction = _core.Preparation[task.preparation], VARIABLE_COLUMNS, task.components, False
    clustering = False, task.k, knn, _core.Kind.umap, community_options(None)
    drawing = 2 if task.whole_job else 0, layout_options()
    no_limits = 0, 0, 0, 0, 0

    def call() -> _core.Pipeline:
        if "x" in data:
            rows = _core.dense_matrix(context, views[0])
        else:
            rows = sparse_matrix(context, shape, views)
        if task.whole_job:
            cells = _core.select_cells(context, rows, None, None, _core.Droplets.drop, *no_limits)
            rows = cells.matrix
        result = _core.run_pipeline(context, rows, *(reduction + clustering + drawing))
        if task.whole_job:
            _core.pipeline_markers(context, result, rows)
        return result

    row.seconds, result = measure(call, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    row.figures |= {f"{step} ms": f"{1000 * taken:,.1f}" for step, taken in result.seconds.items()}
    check(row, context, result, data)
    return row


def run(task: Task, settings: Settings, data: Workload) -> Iterator[Row]:
    for device in settings.devices:
        yield run_libgraph(task, settings, data, device)


CASES = {
    "cells": Case("cells", partial(run, Task())),
    "embeddings-standardize": Case("embeddings", partial(run, Task("standardize", 50, 14))),
    "counts": Case("counts", partial(run, Task("counts", 50, 14))),
    "counts-whole-job": Case("counts", partial(run, Task("counts", 50, 14, whole_job=True))),
    "ratings-counts": Case("ratings", partial(run, Task("counts", 50, 14))),
}
COLUMNS = (*(f"{step} ms" for step in STEPS), "recall", "modularity", "communities")
JOB = Job("Features to communities", CASES, COLUMNS)
