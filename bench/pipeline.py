"""From features on the device to their communities there, in one call, with each step's time."""

import ctypes
from collections.abc import Iterator
from ctypes import byref, c_double, c_int, c_int32, c_int64, c_void_p
from dataclasses import dataclass
from functools import partial

import numpy

from binding import OUT, Context, Handle
from communities import MODULARITY_TOLERANCE, score
from devices import place
from job import Case, Job, Row, Settings, peak_with_input, shape_of
from timing import measure
from workloads import Array, Workload, xp

STEPS = ("prepare", "pca", "knn", "graph", "leiden")
PREPARATIONS = {"none": 0, "counts": 4, "standardize": 5}


class Options(ctypes.Structure):
    """A graph_pipeline_options, as far as the benchmark sets it."""

    _fields_ = (
        ("size", c_int64),
        ("preparation", c_int32),
        ("kind", c_int32),
        ("variable_columns", c_int64),
        ("components", c_int64),
        ("neighbors", c_int64),
    )


SIGNATURES = {
    "graph_pipeline_options_init": (None, [c_void_p, ctypes.c_size_t]),
    "graph_pipeline_run": (c_int, [c_void_p, c_void_p, c_void_p, OUT]),
    "graph_pipeline_destroy": (None, [c_void_p]),
    "graph_pipeline_neighbors": (c_void_p, [c_void_p]),
    "graph_pipeline_graph": (c_void_p, [c_void_p]),
    "graph_pipeline_communities": (c_void_p, [c_void_p]),
    "graph_pipeline_seconds": (c_double, [c_void_p, c_int]),
    "graph_lists_recall": (c_double, [c_void_p]),
}


@dataclass(frozen=True)
class Task:
    preparation: str = "none"
    components: int = 0  # no PCA
    k: int = 15


class Part(Handle):
    """One of a pipeline's results, which the pipeline owns."""

    def __init__(self, pipeline: Handle, name: str, kind: str) -> None:
        super().__init__(pipeline.library, kind)
        self.pointer = c_void_p(getattr(self.library, f"graph_pipeline_{name}")(pipeline.pointer))

    def close(self) -> None:
        pass


def run_pipeline(
    context: Context, task: Task, shape: tuple[int, int], arrays: list[Array]
) -> Handle:
    options = Options()
    context.library.graph_pipeline_options_init(byref(options), ctypes.sizeof(options))
    options.preparation = PREPARATIONS[task.preparation]
    options.components, options.neighbors = task.components, task.k
    dense = len(arrays) == 1
    with context.dense_matrix(arrays[0]) if dense else context.sparse_matrix(shape, arrays) as rows:
        return context.make("pipeline", "graph_pipeline_run", rows.pointer, byref(options))


def check(row: Row, context: Context, result: Handle, data: Workload) -> None:
    """Recomputes the modularity, and says how pure the communities are in any known groups."""
    store, partition = Part(result, "graph", "csr"), Part(result, "communities", "partition")
    parts = {"indptr": "offsets", "indices": "indices", "data": "values"}
    graph = {name: xp.asarray(context.read(store, part)) for name, part in parts.items()}
    labels = place(context.read(partition, "labels"), "cpu")
    graph["shape"] = xp.asarray([len(labels)] * 2)
    recall = context.library.graph_lists_recall(Part(result, "neighbors", "lists").pointer)
    row.figures["recall"] = f"{recall:.4f}"
    if (
        not abs(score(row, graph, labels) - context.modularity_of(partition))
        <= MODULARITY_TOLERANCE
    ):
        row.wrong, row.note = True, "WRONG: it reports another modularity"
    elif "labels" in data:
        groups = place(data["labels"], "cpu")
        meetings = numpy.zeros((labels.max() + 1, groups.max() + 1))
        numpy.add.at(meetings, (labels, groups), 1)
        row.note = f"purity {meetings.max(axis=1).sum() / len(labels):.4f}"


def run(task: Task, settings: Settings, data: Workload) -> Iterator[Row]:
    for name, (returned, arguments) in SIGNATURES.items():
        function = getattr(settings.library, name)
        function.restype, function.argtypes = returned, arguments
    parts = ("x",) if "x" in data else ("indptr", "indices", "data")
    for device in settings.devices:
        row = Row("libgraph", device)
        arrays = [place(data[part], device) for part in parts]
        with settings.open(device) as context:
            call = partial(run_pipeline, context, task, shape_of(data), arrays)
            row.seconds, result = measure(call, settings.repeats)
            row.peak_bytes = peak_with_input(context, [*arrays])
            with result:
                for step, name in enumerate(STEPS):
                    seconds = settings.library.graph_pipeline_seconds(result.pointer, step)
                    row.figures[f"{name} ms"] = f"{1000 * seconds:,.1f}"
                check(row, context, result, data)
        yield row


CASES = {
    "cells": Case("cells", partial(run, Task())),
    "embeddings-standardize": Case("embeddings", partial(run, Task("standardize", 50, 14))),
    "ratings-counts": Case("ratings", partial(run, Task("counts", 50, 14))),
}
COLUMNS = (*(f"{step} ms" for step in STEPS), "recall", "modularity", "communities")
JOB = Job("Features to communities", CASES, COLUMNS)
