#!/usr/bin/env python3
"""Prints docs/api.md, the C reference, from the public headers."""

import re
import textwrap
from pathlib import Path

from declarations import Declaration, Entry, read_headers
from run_docs import anchor

WIDTH = 100
OPENING = """\
<!-- Made from include/graph by `make api`. Edit the headers, and not this page. -->
# The C reference

Include `<graph/graph.h>`, or a single header, and link as [install.md](install.md) shows.
[context.h](#contexth) has the rules that every call follows, and [examples/](../examples) a program
for each job. The compiler warns if a returned `graph_status` is not looked at.

| Header | Topic |
|---|---|"""


def title(entry: Entry) -> str:
    return ", ".join(declaration.name for declaration in entry.declarations)


def prose(comment: str, anchors: dict[str, str]) -> str:
    """A comment as Markdown, in which the names of the API and of the manual's pages are links."""

    def mark(found: re.Match[str]) -> str:
        word = found[0]
        if word.startswith("`"):
            return word
        if word.startswith("docs/"):
            return f"[{Path(word).name}]({Path(word).name})"
        if word in anchors:
            return f"[`{word}`](#{anchors[word]})"
        return f"\\{word}" if word in "*<" else f"`{word}`"

    marked = re.sub(r"`[^`]*`|docs/\w+\.md|\b\w+\.h\b|\b(graph|GRAPH)_\w+|[*<]", mark, comment)
    # A line that began with a sign or a number could be taken for a list.
    return re.sub(r"(?<!\n)\n(?=[-+>#]|\d+[.)])", " ", marked)


def code(declaration: Declaration) -> str:
    """A function's parameters are aligned afresh, since it has lost its mark."""
    if declaration.kind != "function":
        return declaration.text
    head, parameters = " ".join(declaration.text.split()).replace("* ", "*").split("(", 1)
    unbroken = [each.strip().replace(" ", "\0") for each in parameters.split(",")]
    margin = " " * (len(head) + 1)
    lines = textwrap.fill(
        ", ".join(unbroken),
        WIDTH,
        initial_indent=f"{head}(",
        subsequent_indent=margin,
        break_long_words=False,
    )
    return lines.replace("\0", " ")


def section(entry: Entry, anchors: dict[str, str]) -> list[str]:
    parts = []
    if entry.declarations:
        listing = "\n".join(map(code, entry.declarations))
        parts += [f"### {title(entry)}", f"```c\n{listing}\n```"]
    elif entry.comment:
        parts.append("---")
    return [*parts, prose(entry.comment, anchors)] if entry.comment else parts


def reference(headers: dict[str, list[Entry]]) -> str:
    anchors = {name: anchor(name) for name in headers} | {
        declaration.name: anchor(title(entry))
        for entries in headers.values()
        for entry in entries
        for declaration in entry.declarations
    }
    index = [OPENING]
    parts = []
    for name, (opening, *entries) in headers.items():
        topic = re.split(r"[.:](?:\s|$)", opening.comment)[0].replace("\n", " ")
        index.append(f"| [{name}](#{anchor(name)}) | {topic} |")
        parts += [f"## {name}", prose(opening.comment, anchors)]
        parts += [part for entry in entries for part in section(entry, anchors)]
    return "\n\n".join(["\n".join(index), *parts])


if __name__ == "__main__":
    print(reference(read_headers(Path(__file__).resolve().parents[1] / "include/graph")))
