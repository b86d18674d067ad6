"""scikit-learn estimators. Only this subpackage imports scikit-learn."""

from ._cluster import Leiden, Louvain
from ._neighbors import KNeighborsClassifier, KNeighborsTransformer, NearestNeighbors
from ._pca import PCA

__all__ = [
    "PCA",
    "KNeighborsClassifier",
    "KNeighborsTransformer",
    "Leiden",
    "Louvain",
    "NearestNeighbors",
]
