"""Finds what a frame's columns mean by the rules for delimited text.

The reader decides from a file's header and first rows. So those rows of the frame are written to a
small file, and the reader says what it made of them. The rules thus exist only in the library.
"""

import contextlib
import decimal
import numbers
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from . import _core
from ._arguments import file_name
from ._files import Column, ColumnList, encode_option
from ._frame_columns import NamedColumn, as_list, is_missing
from ._frames import first_rows
from ._job import start_on_host

SAMPLE_ROWS = 64
FILE_NAME = "frame.tsv"
# One of the command's options in a message, and its value if one follows.
OPTION = re.compile(
    r"--([a-z-]+)"
    r"(?: ((?:none|abs|count|last|edges|table|[A-Z\d]+)\b(?:[,|]\w+|\[,VALUE\])*))?"
)

Choices = dict[str, Column | ColumnList | None]


def spell(value: object) -> str:
    if isinstance(value, list | np.ndarray):
        return "0.5"  # a vector stands for its features
    if is_missing(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, numbers.Real | decimal.Decimal):
        return str(value)
    return '"' + re.sub(r"[\0\t\r\n]", " ", str(value)).replace('"', '""') + '"'


class Sample:
    """The names and the first rows of some columns. Messages call them `title`, and send the caller
    to the keywords of the function `converter`."""

    def __init__(self, title: str, converter: str, columns: Sequence[NamedColumn]) -> None:
        self.title, self.converter = title, converter
        self.names = [column.name for column in columns]
        self.values = [as_list(first_rows(it.values, SAMPLE_ROWS)) for it in columns]

    def as_keyword(self, option: re.Match[str]) -> str:
        """Columns are shown by name, since a number could be a frame's label or a position."""

        def show(choice: str) -> str:
            is_column = choice.isdigit() and 0 < int(choice) <= len(self.names)
            return (
                choice
                if choice.isupper()
                else repr(self.names[int(choice) - 1] if is_column else choice)
            )

        name, value = option[1].replace("-", "_"), option[2]
        if name == "from":
            return "ends=[SOURCE, TARGET]" if value == "edges" else "columns=[...]"
        if value is None:
            return name
        if "," in value:
            return f"{name}=[{', '.join(map(show, value.removesuffix('[,VALUE]').split(',')))}]"
        return f"{name}={' or '.join(map(show, value.split('|')))}"

    def in_frame_terms(self, message: str) -> str:
        def place(found: re.Match[str]) -> str:
            line = int(found[1] or 0)
            return f"{self.title}, row {line - 2} (from 0):" if line > 1 else f"{self.title}:"

        message = re.sub(rf"^.*?{re.escape(FILE_NAME)}(?::(\d+))?:", place, message)
        if self.converter == "as_matrix" and " is missing" in message:
            message += ", or leave the column out with --drop-columns"
        message, count = OPTION.subn(self.as_keyword, message)
        return f"{message}, in libgraph.{self.converter}" if count > 0 else message

    def position_of(self, choice: Column | ColumnList) -> Column | ColumnList:
        """The reader takes digits for a position, but in a frame they may be a column's label."""
        if isinstance(choice, Iterable) and not isinstance(choice, str):
            return [self.position_of(it) for it in choice]  # type: ignore[misc]
        is_label = str(choice).isdigit() and str(choice) in self.names
        return self.names.index(str(choice)) + 1 if is_label else choice

    @contextlib.contextmanager
    def naming_keywords(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(self.in_frame_terms(str(error))) from None

    def read(
        self, expect: _core.Expect, choices: Choices, *, prefer_lengths: bool = False
    ) -> _core.Table:
        rows = [self.names, *zip(*self.values, strict=True)]
        text = "".join("\t".join(map(spell, row)) + "\n" for row in rows)
        choices = choices | {"decimal": "point"}
        given = {name: self.position_of(it) for name, it in choices.items() if it is not None}
        encoded = {name: encode_option(name, it) for name, it in given.items()}
        with tempfile.TemporaryDirectory() as folder, start_on_host() as job:
            path = Path(folder, FILE_NAME)
            path.write_text(text, "utf-8", "replace")
            with self.naming_keywords():
                return _core.read_table(
                    job.context,
                    file_name(path),
                    expect,
                    True,
                    False,
                    False,
                    prefer_lengths,
                    encoded,
                )

    def check_weights(self, table: _core.Table, weighting: _core.Weighting) -> None:
        """Raises the reader's question, if it has one about what the values of a graph are."""
        with start_on_host() as job, self.naming_keywords():
            _core.table_to_network(job.context, table, _core.Direction.undirected, weighting)

    def warnings(self, table: _core.Table) -> list[str]:
        return [self.in_frame_terms(it) for it in table.warnings]


def columns_with(table: _core.Table, role: _core.Role) -> list[int]:
    return [column for column, found in enumerate(table.roles) if found is role]
