"""Shrinks a failing case by deleting lines for as long as it fails in the same way."""
from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tests.fuzz.case import Case, Runner
from tools.programs import Failure

# Deleting a line of a Csmith program can leave a variable unset or a function without its return.
STRICT = ["-Werror=return-type", "-Werror=uninitialized"]


def symptom(runner: Runner, case: Case) -> str | None:
    [expected] = runner.on_host([case], STRICT)
    try:
        if expected:
            runner.check_on_device(case, expected)
    except Failure as failure:
        return str(failure).splitlines()[0]
    return None


def depth_change(line: str) -> int:
    return line.count("{") - line.count("}")


def shorter_versions(lines: list[str], start: int, run: int) -> Iterator[list[str]]:
    """Without `run` statements from `start` on; for one that has a body, also with only the body."""
    end, depth, statements = start, 0, 0
    while end < len(lines) and statements < run and depth + depth_change(lines[end]) >= 0:
        depth += depth_change(lines[end])
        statements += depth == 0
        end += 1
    if end > start and depth == 0 and not any(line.startswith("#") for line in lines[start:end]):
        yield lines[:start] + lines[end:]
        if run == 1 and end - start > 2 and lines[start].lstrip().startswith(("if", "{")):
            yield lines[:start] + lines[start + 1:end - 1] + lines[end:]


def reduce(runner: Runner, case: Case) -> Case:
    wanted = symptom(runner, case)
    lines = case.text.splitlines()
    for run in (8, 1, 1) if wanted else ():
        for start in reversed(range(0, len(lines), max(run // 2, 1))):
            for version in shorter_versions(lines, start, run):
                if symptom(runner, replace(case, text="\n".join(version))) == wanted:
                    lines = version
                    break
    return replace(case, text="\n".join(lines) + "\n")
