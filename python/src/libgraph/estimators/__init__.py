"""scikit-learn estimators. Only this subpackage imports scikit-learn."""

from ._cluster import Leiden, Louvain
from ._neighbors import KNeighborsClassifier, KNeighborsTransformer, NearestNeighbors
from ._pca import PCA
from ._umap import UMAP

__all__ = [
    "PCA",
    "UMAP",
    "KNeighborsClassifier",
    "KNeighborsTransformer",
    "Leiden",
    "Louvain",
    "NearestNeighbors",
]
