"""The marker genes of known cell types, from raw counts on the device."""

from collections.abc import Iterator
from functools import partial

import numpy
from scipy import sparse, stats

from devices import place
from job import Case, Job, Row, Settings, shape_of
from libgraph import _core
from library import fetch, open_context, peak_with_input, sparse_matrix, view
from timing import measure
from workloads import CSR_PARTS, Array, Workload

# The commonest gene, and ever rarer ones.
CHECKED_GENES = [0, 10, 100, 1000, 10000]


def expected_scores(data: Workload, test: str) -> Array:
    """The scores of the checked genes for the first type, by SciPy."""
    arrays = tuple(place(data[part], "cpu") for part in ("data", "indices", "indptr"))
    counts = sparse.csr_array(arrays, shape=shape_of(data))
    totals = counts.sum(axis=1).astype(float)
    scaled = counts[:, CHECKED_GENES].toarray() * (numpy.median(totals) / totals)[:, None]
    logs = numpy.log1p(scaled).astype(numpy.float32).astype(float)
    inside = place(data["labels"], "cpu") == 0
    compare = stats.ranksums if test == "wilcoxon" else partial(stats.ttest_ind, equal_var=False)
    return numpy.nan_to_num(compare(logs[inside], logs[~inside]).statistic)


def run_on(test: str, settings: Settings, data: Workload, device: str) -> Row:
    row, context = Row("libgraph", device), open_context(device, settings.threads)
    arrays = [place(data[part], device) for part in CSR_PARTS]
    matrix = sparse_matrix(context, shape_of(data), [view(array) for array in arrays])
    labels = place(data["labels"], device)
    options = int(labels.max()) + 1, _core.MarkerTest[test], _core.MarkerInput.whole_counts, 0
    call = partial(_core.markers, context, matrix, view(labels), *options)
    row.seconds, found = measure(call, settings.repeats)
    row.peak_bytes = peak_with_input(context, arrays)
    features, scores = (
        place(fetch(context, column), "cpu")[: matrix.cols]
        for column in (found.features, found.scores)
    )
    checked = scores[numpy.argsort(features)][CHECKED_GENES]
    row.wrong = not numpy.allclose(checked, expected_scores(data, test), 1e-5, 1e-5)
    row.note = "WRONG: differs from SciPy's scores" if row.wrong else "has SciPy's scores"
    return row


def run(test: str, settings: Settings, data: Workload) -> Iterator[Row]:
    for device in settings.devices:
        yield run_on(test, settings, data, device)


CASES = {f"counts-{test}": Case("counts", partial(run, test)) for test in ("wilcoxon", "t")}
JOB = Job("Marker genes", CASES, ())
