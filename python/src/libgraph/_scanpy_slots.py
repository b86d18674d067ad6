"""Stores results in an AnnData without replacing anything that is its owner's.

uns["libgraph"] keeps a checksum of each result. A later run replaces a result only if it still has
that checksum, and so has been neither edited nor computed again by another program.
"""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from ._anndata import AnnData
from ._arrays import to_numpy

RECORD = "libgraph"


class Slot(NamedTuple):
    """A key in one of obs, var, obsm, varm, obsp and uns."""

    place: str
    key: str

    def __str__(self) -> str:
        return f"{self.place}[{self.key!r}]"

    @property
    def record(self) -> str:
        return f"{self.place}:{self.key}"


def checksum(value: object) -> int:
    """It is the same after the object has been written to a file and read back."""
    if isinstance(value, Mapping):
        return checksum(repr(sorted((str(key), checksum(it)) for key, it in value.items())))
    if scipy.sparse.issparse(value):
        csr = scipy.sparse.csr_array(value).sorted_indices()
        return checksum({"indices": csr.indices.astype(np.int64), "values": csr.data})
    array = to_numpy(value)
    if array.dtype.names:
        return checksum({name: array[name] for name in array.dtype.names})
    if array.dtype.kind in "biuf":
        return zlib.crc32(np.ascontiguousarray(array).data)
    return zlib.crc32("\0".join(map(str, array.ravel().tolist())).encode(errors="replace"))


def is_ours(adata: AnnData, slot: Slot) -> bool:
    recorded = adata.uns.get(RECORD, {}).get(slot.record)
    return recorded is not None and recorded == checksum(getattr(adata, slot.place)[slot.key])


def present(adata: AnnData, slots: Iterable[Slot]) -> list[Slot]:
    return [slot for slot in slots if slot.key in getattr(adata, slot.place)]


def refuse_to_replace(adata: AnnData, slots: Iterable[Slot]) -> None:
    if taken := [slot for slot in present(adata, slots) if not is_ours(adata, slot)]:
        raise ValueError(
            f"the AnnData already has {', '.join(map(str, taken))}; give a suffix for the new "
            "keys, such as suffix='_2', or overwrite=True"
        )


def store(adata: AnnData, results: Mapping[Slot, Any], outdated: Iterable[Slot]) -> None:
    """Also removes those of the `outdated` slots that still hold an earlier run's results."""
    if adata.is_view:
        # This makes it a copy of its own, as any change would, and leaves its parent as it is.
        adata.obs = adata.obs.copy()
    record = dict(adata.uns.get(RECORD, {}))
    for slot in present(adata, outdated):
        if slot not in results and is_ours(adata, slot):
            del getattr(adata, slot.place)[slot.key], record[slot.record]
    for slot, value in results.items():
        getattr(adata, slot.place)[slot.key] = value
        record[slot.record] = checksum(getattr(adata, slot.place)[slot.key])
    adata.uns[RECORD] = record
