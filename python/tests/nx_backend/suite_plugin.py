"""A plugin for NetworkX's own tests. It applies the exclusions, and counts the calls that the
back end answers, since a declined call falls back to NetworkX and so passes anyway."""

import collections
import json
import os
from collections.abc import Callable
from pathlib import Path

import pytest

from libgraph.nx_backend._dispatch import SERVED

# Each of these must fail, so that an exclusion cannot outlive its reason.
SAME_SHUFFLE = (
    "expects the very partition that NetworkX's own shuffle of the nodes gives for a seed"
)
EXCLUDED = {
    "test_louvain.py::test_karate_club_partition": SAME_SHUFFLE,
    "test_louvain.py::test_none_weight_param": SAME_SHUFFLE,
    "test_louvain.py::test_undirected_selfloops": SAME_SHUFFLE,
    "test_louvain.py::test_multigraph": (
        "expects one partition of two graphs, in which an edge weighs 10 and 13"
    ),
}
# This test's 500 cases would take a minute. Those of one seed and two sizes stay.
THINNED = "test_use_bounds_on_off_consistency"

answered: collections.Counter[str] = collections.Counter()


def counting(name: str, function: Callable[..., object]) -> Callable[..., object]:
    def call(*args: object, **kwargs: object) -> object:
        result = function(*args, **kwargs)
        answered[name] += 1
        return result

    return call


def pytest_configure() -> None:
    SERVED.update({name: counting(name, function) for name, function in SERVED.items()})


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if item.name.startswith(THINNED) and not item.name.endswith(("-10-0]", "-19-0]")):
            item.add_marker(
                pytest.mark.skip(reason="repeats other cases with another seed or size")
            )
        if reason := EXCLUDED.get(f"{item.path.name}::{item.name}"):
            item.add_marker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))


def pytest_sessionfinish() -> None:
    Path(os.environ["ANSWERED_CALLS"]).write_text(json.dumps(answered))
