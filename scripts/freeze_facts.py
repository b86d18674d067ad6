"""Records in which each line is a subject and its items, and where only a loss is a break."""

from collections.abc import Iterable, Mapping


def write(facts: Mapping[str, Iterable[str]]) -> str:
    lines = {subject: " ".join(sorted(set(items))) for subject, items in facts.items()}
    return "".join(f"{subject}: {items}\n" for subject, items in lines.items() if items)


def read(record: str) -> dict[str, set[str]]:
    lines = (line.rpartition(": ") for line in record.splitlines())
    return {subject: set(items.split()) for subject, _, items in lines}


def breaks(recorded: str, current: str) -> list[str]:
    now = read(current)
    return [
        f"{subject}: lost {' '.join(sorted(lost))}"
        for subject, items in read(recorded).items()
        if (lost := items - now.get(subject, set()))
    ]
