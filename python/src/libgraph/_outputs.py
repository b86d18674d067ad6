"""Groups output files, so that either all of them are written or none is."""

import contextlib
import threading
from collections.abc import Iterator

from . import _core
from ._devices import Device, borrow_context


class OpenGroup(threading.local):
    outputs: _core.Outputs | None = None


open_group = OpenGroup()


@contextlib.contextmanager
def outputs_together() -> Iterator[None]:
    """Holds back the files that this thread writes with libgraph until the block ends.

    Then all take their names at once. After an exception, every path has what it had before. A
    block inside another is part of the outer one. The working directory must not change meanwhile.
    """
    if open_group.outputs is not None:
        yield
        return
    with borrow_context(Device("cpu")) as context:
        open_group.outputs = outputs = _core.Outputs(context)
        try:
            yield
            _core.commit_outputs(context, outputs)
        finally:
            open_group.outputs = None
            outputs.discard()


@contextlib.contextmanager
def grouped(context: _core.Context) -> Iterator[None]:
    """Sends what the context writes to the open group, if there is one."""
    _core.set_outputs(context, open_group.outputs)
    try:
        yield
    finally:
        _core.set_outputs(context, None)
