"""Reads the public headers as comments and the declarations that they describe."""

import re
from dataclasses import dataclass, field
from pathlib import Path

COMMENT = r"/\*(?:(?!\*/).)*\*/"
PIECE = re.compile(
    rf"""(?P<comment>{COMMENT})
       | (?P<directive>\#[^\n]*)
       | (?P<gap>\n(?=\n))
       | (?P<code>\w(?:{COMMENT}|\{{(?:{COMMENT}|[^}}])*\}}|[^;])*;)""",
    re.DOTALL | re.VERBOSE,
)
MARKS = r"\bGRAPH_(API|CALL|LINKAGE|VIEWS)\b\s*"


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: str  # function, enum, struct, macro, or type for any other typedef
    text: str

    @classmethod
    def parse(cls, text: str) -> "Declaration":
        bare = without_comments(text)
        for kind, pattern in (
            ("macro", r"^#define (\w+)"),
            ("enum", r"^typedef enum (\w+) \{"),
            ("struct", r"^typedef struct (\w+) \{"),
            ("type", r"^typedef [^(]*?(\w+)[(;]"),
            ("function", r"(\w+)\("),
        ):
            if found := re.search(pattern, bare):
                return cls(found[1], kind, re.sub(MARKS, "", text))
        raise ValueError(f"cannot read the declaration: {text}")


@dataclass
class Entry:
    """A comment and the declarations right below it. Either may be missing."""

    comment: str = ""
    declarations: list[Declaration] = field(default_factory=list)


def without_comments(text: str) -> str:
    return re.sub(COMMENT, "", text, flags=re.DOTALL).strip()


def read_header(path: Path) -> list[Entry]:
    """The first entry is the header's own comment. Macros that only mark functions are left out."""
    entries = [Entry()]
    for piece in PIECE.finditer(path.read_text()):
        text = piece[0]
        if piece["comment"]:
            lines = [re.sub(r"^ \*(?= |$)", "", line).strip() for line in text[2:-2].splitlines()]
            entries.append(Entry("\n".join(lines).strip()))
        elif piece["gap"]:
            entries.append(Entry())
        elif re.match(f"#define {MARKS}", text):
            entries[-1].comment = ""
        elif piece["code"] or re.match(r"#define \S+ \S", text):
            entries[-1].declarations.append(Declaration.parse(text))
    return [entry for entry in entries if entry.comment or entry.declarations]


def read_headers(folder: Path) -> dict[str, list[Entry]]:
    """The headers that graph.h includes, by their names."""
    names = re.findall(r"#include <graph/(.+)>", (folder / "graph.h").read_text())
    return {name: read_header(folder / name) for name in names}
