"""Puts every call that the headers declare through misuse and failure, on each back end."""

import ctypes
import faulthandler
import itertools
import math
import os
from collections.abc import Iterator
from typing import Any

from arguments import World, invoke
from headers import CALLS, FIELDS, LIBRARY, PARAMETERS, Variable
from tool import ToolTest

OK, ARGUMENT, DATA, MEMORY, DEVICE, IO, UNSUPPORTED, CANCELLED = range(8)
UNWEIGHTED = 2
# These change the context that the others use, or describe a GPU, and the C suite has them.
LEFT_OUT = ("graph_context_", "graph_testing_", "graph_device_", "graph_kernel_")
TRIED = [call for call in CALLS if not call.startswith(LEFT_OUT)]
MAY_BE_NULL = {"options", "values", "queries", "b", "features", "classes", "user"}
MAY_BE_NULL_IN = {
    "graph_attributes_labels": {"missing"},
    "graph_betweenness": {"sources"},
    "graph_breadth_first": {"hops", "parents", "reached"},
    "graph_cells_select": {"table"},
    "graph_cells_write": {"table"},
    "graph_columns_create": {"names", "symbols"},
    "graph_cores": {"cores", "max_core"},
    "graph_csr_degrees": {"counts", "weights"},
    "graph_h5ad_check_path": {"table"},
    "graph_h5ad_write": {"cells", "markers"},
    "graph_labels_write": {"table"},
    "graph_markers_write": {"communities"},
    "graph_matrix_prepare": {"corpus"},
    "graph_matrix_prepare_variable": {"columns"},
    "graph_network_create": {"weights"},
    "graph_network_from_csr": {"weights"},
    "graph_numbering_create": {"more_ids"},
    "graph_pagerank": {"iterations"},
    "graph_pca_create": {"names"},
    "graph_pca_write": {"fitted"},
    "graph_picture_write": {"graph"},
    "graph_records_create": {"ids"},
    "graph_results_write": {"table"},
    "graph_shortest_paths": {"distances", "parents", "reached"},
    "graph_triangles": {"counts", "clustering", "totals"},
    "graph_validate_breadth_first": {"parents"},
    "graph_validate_pca_scores": {"variances"},
    "graph_validate_shortest_paths": {"parents"},
    "graph_validate_triangles": {"counts", "clustering", "totals"},
}
DAMAGE = [("data", None), ("type", 0), ("type", 99), ("rows", -1), ("cols", -1), ("device", 1),
          ("device", 77), ("device", -5)]  # fmt: skip

faulthandler.enable()


def extremes(variable: Variable) -> list[float]:
    """Too large for anything, or too small: a merely large count would promise a large buffer."""
    if variable.base == "double":
        return [math.nan, math.inf, -math.inf, -1, 0, 1e300]
    if variable.ctype is ctypes.c_int32:
        return [-(2**31), -1, 0, *([] if variable.name == "count" else [2**31 - 1])]
    return [-(2**63), -1, 0, 2**62, 2**63 - 1]


class OnCpu(ToolTest):
    device = "cpu"

    def setUp(self) -> None:
        super().setUp()
        self.world = World(self.device, self.folder)
        self.addCleanup(self.world.close)
        if LIBRARY.graph_context_open(self.world.context) != OK:
            self.assertNotEqual(os.environ.get("GRAPH_REQUIRE_GPU"), "1", self.world.error())
            self.skipTest(f"for want of a GPU: {self.world.error()}")
        self.world.fill()

    def each_call(self) -> Iterator[str]:
        self.assertGreater(len(TRIED), 70)
        yield from TRIED

    def attempt(self, call: str, given: dict[str, Any], what: object = "") -> int:
        """The status of a call that leaks nothing, and if it fails, explains and leaves nothing."""
        context = self.world.context
        live = LIBRARY.graph_testing_live_allocations(context)
        files = {path.name: path.read_bytes() for path in self.folder.glob("[!.]*")}
        status = invoke(call, given)
        label = f"{call} {what}: {self.world.error()}"
        last = PARAMETERS[call][-1]
        if last.stars == 2 and given["out"] is not None:
            self.assertEqual(bool(given["out"]), status == OK, label)
            getattr(LIBRARY, f"{last.base}_destroy")(given["out"])
        if status != OK and next(iter(given.values())) is not None:
            self.assertTrue(self.world.error(), label)
            now = {path.name: path.read_bytes() for path in self.folder.glob("[!.]*")}
            self.assertEqual(now, files, label)
        if "writer" not in given:
            self.assertEqual(LIBRARY.graph_testing_live_allocations(context), live, label)
        self.label = label
        return status

    def test_null_is_refused_unless_it_is_documented(self) -> None:
        for call in self.each_call():
            for name in (it.name for it in PARAMETERS[call] if it.stars):
                with self.subTest(call=call, name=name):
                    status = self.attempt(call, self.world.arguments(call) | {name: None})
                    allowed = name in MAY_BE_NULL | MAY_BE_NULL_IN.get(call, set())
                    self.assertIn(status, (OK, ARGUMENT) if allowed else (ARGUMENT,), self.label)
                    if not allowed and name != PARAMETERS[call][0].name:
                        self.assertIn(f"`{name}`", self.world.error(), self.label)

    def test_a_damaged_array_is_refused(self) -> None:
        for call in self.each_call():
            arrays = [it.name for it in PARAMETERS[call] if it.base == "graph_array"]
            for name, (field, value) in itertools.product(arrays, DAMAGE):
                with self.subTest(call=call, name=name, field=field, value=value):
                    given = self.world.arguments(call)
                    setattr(given[name], field, value)
                    self.assertEqual(self.attempt(call, given), ARGUMENT, self.label)
            for name in arrays:
                given = self.world.arguments(call)
                given[name].rows -= 1
                self.assertIn(self.attempt(call, given, name), (OK, ARGUMENT, DATA), self.label)

    def test_extreme_numbers_work_or_are_refused(self) -> None:
        outcomes = (OK, ARGUMENT, DATA, MEMORY)
        for call in self.each_call():
            for parameter in PARAMETERS[call]:
                for value in [] if parameter.stars else extremes(parameter):
                    given = self.world.arguments(call) | {parameter.name: value}
                    status = self.attempt(call, given, (parameter.name, value))
                    self.assertIn(status, outcomes, self.label)
                fields = FIELDS[parameter.base] if parameter.name == "options" else []
                for field in (it for it in fields if not it.stars):
                    # PageRank would really run any number of iterations.
                    for value in [-1, 0] if field.name == "iterations" else extremes(field):
                        given = self.world.arguments(call)
                        setattr(given["options"], field.name, value)
                        status = self.attempt(call, given, (field.name, value))
                        self.assertIn(status, outcomes, self.label)

    def test_options_may_come_from_an_older_or_a_newer_header(self) -> None:
        for call in self.each_call():
            if "options" not in self.world.arguments(call):
                continue
            known = bytes(self.world.arguments(call)["options"])
            # What lies past an older struct must not be read.
            older = (8).to_bytes(8, "little") + b"\xff" * len(known)
            newer = (len(known) + 8).to_bytes(8, "little") + known[8:]
            by_default = self.attempt(call, self.world.arguments(call) | {"options": None})
            for options, expected in (
                (older, by_default),
                (newer + bytes(8), OK),
                (newer + b"\x01" * 8, UNSUPPORTED),
            ):
                given = self.world.arguments(call) | {"options": options}
                self.assertEqual(self.attempt(call, given), expected, self.label)

    def fail_in_turn(self, fault: bytes, failure: int) -> int:
        failures = 0
        for call in self.each_call():
            for step in itertools.count(1):
                given = self.world.arguments(call)
                self.assertEqual(LIBRARY.graph_testing_set(self.world.context, fault, step), OK)
                status = self.attempt(call, given, step)
                self.assertEqual(LIBRARY.graph_testing_set(self.world.context, fault, 0), OK)
                if status == OK:
                    break
                self.assertEqual(status, failure, self.label)
                failures += 1
        return failures

    def test_each_allocation_may_fail(self) -> None:
        self.assertGreater(self.fail_in_turn(b"fail_allocation", MEMORY), 500)

    def test_a_cancellation_stops_one_call(self) -> None:
        for call in self.each_call():
            given = self.world.arguments(call)
            LIBRARY.graph_context_cancel(self.world.context)
            self.assertEqual(self.attempt(call, given), CANCELLED, self.label)
            self.assertEqual(self.attempt(call, self.world.arguments(call)), OK, self.label)


class OnCuda(OnCpu):
    device = "cuda"

    def test_each_launch_may_fail(self) -> None:
        self.assertGreater(self.fail_in_turn(b"fail_launch", DEVICE), 500)


class Accessors(ToolTest):
    def test_give_nothing_for_null(self) -> None:
        for name, parameters in PARAMETERS.items():
            if name not in CALLS and parameters and parameters[0].base.startswith("graph_"):
                if not parameters[0].stars:
                    continue
                result = getattr(LIBRARY, name)(*(None if it.stars else 0 for it in parameters))
                result = getattr(result, "rows", result)
                if name == "graph_network_weighting":
                    self.assertEqual(result, UNWEIGHTED)
                elif name != "graph_context_error":
                    self.assertTrue(result in (None, b"", 0, -1) or math.isnan(result), name)
