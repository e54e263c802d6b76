"""Draws ratios to clang's figures as an SVG bar chart: a panel for each measure, and a bar for each target."""
from __future__ import annotations

from collections.abc import Iterator
from html import escape

Ratios = dict[str, dict[str, float]]  # By target, and then by program.

COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7"]
LEFT, TOP, ROW, UNIT, GAP = 120, 60, 22, 260, 70  # UNIT is the length of a bar that equals clang's.


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(content)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{colour}"/>'


def panel(left: float, title: str, ratios: Ratios, programs: list[str]) -> Iterator[str]:
    bottom, thickness = TOP + ROW * len(programs), (ROW - 6) / len(ratios)
    yield text(left, TOP - 12, title)
    for quarter in range(5):
        x = left + UNIT * quarter / 4
        yield box(x, TOP - 4, 1, bottom - TOP + 4, "#333" if quarter == 4 else "#ddd")
        yield text(x, bottom + 16, "1 = clang" if quarter == 4 else f"{quarter / 4:g}", "middle")
    for index, by_program in enumerate(ratios.values()):
        for row, program in enumerate(programs):
            y = TOP + ROW * row + thickness * index
            yield box(left, y, UNIT * by_program[program], thickness, COLOURS[index % len(COLOURS)])


def draw(panels: dict[str, Ratios]) -> str:
    first = next(iter(panels.values()))
    programs = list(next(iter(first.values())))
    width, height = LEFT + (UNIT + GAP) * len(panels), TOP + ROW * len(programs) + 28
    parts = [box(0, 0, width, height, "white")]
    for index, target in enumerate(first):
        x = LEFT + 100 * index
        parts += [box(x, 10, 12, 12, COLOURS[index % len(COLOURS)]), text(x + 18, 21, target)]
    parts += [text(LEFT - 8, TOP + ROW * row + 12, program, "end") for row, program in enumerate(programs)]
    for index, (title, ratios) in enumerate(panels.items()):
        parts += panel(LEFT + (UNIT + GAP) * index, title, ratios, programs)
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      'font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])
