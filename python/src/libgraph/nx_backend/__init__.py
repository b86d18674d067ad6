"""The back end that NetworkX loads for `backend="libgraph"`. Call it through NetworkX.

Each function gives the answer of NetworkX 3.6, or declines with NotImplementedError. NetworkX finds
the functions as this module's attributes, and their list in the package `_libgraph_networkx`.
"""

from collections.abc import Callable
from typing import Any

from . import (  # noqa: F401 (importing a module registers its functions)
    _centrality,
    _cohesion,
    _communities,
    _components,
    _distances,
    _paths,
    _traversal,
)
from ._converted import convert_from_nx, convert_to_nx
from ._dispatch import SERVED, should_run

__all__ = ["convert_from_nx", "convert_to_nx", "should_run"]


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in SERVED:
        raise AttributeError(f"libgraph does not serve {name!r}")
    return SERVED[name]
