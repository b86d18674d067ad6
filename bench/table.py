"""Prints a job's Markdown table, a row at a time, so that an interrupted run is not lost."""

from collections.abc import Sequence

from job import Job, Row


def print_cells(cells: Sequence[str], widths: Sequence[int]) -> None:
    """A negative width aligns to the left."""
    padded = (
        cell.ljust(-width) if width < 0 else cell.rjust(width)
        for cell, width in zip(cells, widths, strict=True)
    )
    print("|", " | ".join(padded), "|", flush=True)


def print_header(titles: Sequence[str], widths: Sequence[int]) -> None:
    print_cells(titles, widths)
    print_cells(["-" * -width if width < 0 else ":".rjust(width, "-") for width in widths], widths)


class Table:
    def __init__(self, job: Job, name_width: int) -> None:
        self.job = job
        figures = ("rows", "entries", "ms", "peak MiB", *job.columns)
        self.titles = ("input", "program", "device", *figures, "note")
        self.widths = (-max(name_width, 5), -17, -6, *(max(len(name), 11) for name in figures), -4)

    def print_header(self) -> None:
        print_header(self.titles, self.widths)

    def print_row(self, name: str, size: tuple[int, int] | None, row: Row) -> None:
        milliseconds = "" if row.seconds is None else f"{1000 * row.seconds:.2f}"
        peak = "" if row.peak_bytes is None else f"{row.peak_bytes / 2**20:.0f}"
        figures = (row.figures.get(column, "") for column in self.job.columns)
        counts = (f"{count:,}" for count in size) if size else ("", "")
        cells = (name, row.program, row.device, *counts, milliseconds, peak, *figures, row.note)
        print_cells(cells, self.widths)
