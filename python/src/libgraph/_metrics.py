"""Settles a metric and its power."""

import math

from ._arguments import real, text

# Minkowski's distance has faster kernels under these names.
NAMED_POWERS = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}


def settle_metric(metric: str | None, p: float | None, default: str) -> tuple[str, float]:
    """A power without a metric means Minkowski's distance."""
    if p is None:
        return default if metric is None else text("metric", metric), 2.0
    power = real("p", p)
    if metric is None:
        return (NAMED_POWERS[power], 2.0) if power in NAMED_POWERS else ("minkowski", power)
    return text("metric", metric), power
