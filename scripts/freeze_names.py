"""What programs need and abidiff does not see: each header's names, the names of fields, the order
of parameters, and the values of macros and of enums, which often travel as plain integers."""

import re
from pathlib import Path

import freeze_facts
from declarations import Declaration, read_headers, without_comments


def items(declaration: Declaration) -> list[str]:
    text = without_comments(declaration.text)
    if declaration.kind == "macro":
        return [text.removeprefix(f"#define {declaration.name}").replace(" ", "")]
    if declaration.kind == "struct":
        return re.findall(r"(\w+)(?:\[\w+\])?;", text.partition("}")[0])
    if declaration.kind == "function":
        return [",".join(re.findall(r"(\w+)[,)]", text))]
    if declaration.kind == "enum":
        constants = re.sub(r"\s", "", re.split("[{}]", text)[1]).rstrip(",").split(",")
        if not all("=" in constant for constant in constants):
            raise ValueError(f"give each constant of {declaration.name} its number")
        return constants
    return []


def describe(headers: Path) -> str:
    facts: dict[str, list[str]] = {}
    for header, entries in read_headers(headers).items():
        declarations = [each for entry in entries for each in entry.declarations]
        facts[header] = [each.name for each in declarations]
        facts |= {each.name: items(each) for each in declarations}
    return freeze_facts.write(facts)
