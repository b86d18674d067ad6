import numpy as np
import pytest
import scipy.io
import scipy.sparse

from .kinds import DATASETS, KINDS, Array, Host, Kind


@pytest.fixture(params=KINDS)
def kind(request: pytest.FixtureRequest) -> Kind:
    return KINDS[request.param]()


@pytest.fixture
def karate() -> Array:
    path = DATASETS / "karate.mtx"
    return scipy.sparse.csr_array(scipy.io.mmread(path, spmatrix=False), dtype=np.float32)


@pytest.fixture
def triangles() -> Array:
    """Two triangles, joined by the edge 2-3, with each edge listed once."""
    ends = [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5]
    return scipy.sparse.csr_array((np.ones(7, np.float32), ends), shape=(6, 6))


@pytest.fixture
def points() -> Host:
    """Three clusters that lie far apart. Row r is in the cluster r % 3."""
    noise = np.random.default_rng(1).normal(size=(120, 7)) * np.linspace(1, 0.4, 7)
    return (noise + np.diag([12, 16, 20, 0, 0, 0, 0])[np.arange(120) % 3]).astype(np.float32)


@pytest.fixture
def documents() -> Array:
    """Positive sparse rows, none of them empty."""
    random = np.random.default_rng(2)
    values = random.uniform(0.5, 3, (60, 40)) * (random.random((60, 40)) < 0.25)
    assert values.any(axis=1).all()
    return scipy.sparse.csr_array(values.astype(np.float32))
