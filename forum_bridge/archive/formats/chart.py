"""Draws a chart of each PC's Harm over a thread, as SVG that needs no style sheet and no script."""

from collections.abc import Sequence
from html import escape

from forum_bridge.archive.clean import xml_safe
from forum_bridge.archive.model import HarmMark

_COLUMNS = 100  # the marks are grouped into this many columns, so that a long game's chart stays small
_WIDTH, _LEFT, _RIGHT = 360, 24, 6  # the chart's width and margins
_ROW, _LABEL, _PLOT = 84, 26, 44  # the heights of a character's row, of its label and of its plot

_Steps = list[tuple[int, HarmMark]]  # one character's marks, each after its column's number


def svg(marks: Sequence[HarmMark], up: bool = False) -> str:
    """Each character gets a row, so that lines never hide each other. Returns "" if there are no marks.

    With `up`, the lines show harm taken, and not Harm left.
    """
    rows: dict[str, _Steps] = {}
    # Marks with the same time share a column, so that characters who joined together start at the same point.
    places = {at: place for place, at in enumerate(sorted({mark.at for mark in marks}))}
    for mark in sorted(marks, key=lambda mark: mark.at):
        rows.setdefault(mark.character, []).append((places[mark.at] * _COLUMNS // len(places), mark))
    if not rows:
        return ""
    title = f"Harm {'taken' if up else 'left'} over the thread"
    summary = f"{title}. {' '.join(_describe(name, steps, up) for name, steps in rows.items())}"
    body = "".join(_row(index * _ROW, name, steps, up) for index, (name, steps) in enumerate(rows.items()))
    foot = len(rows) * _ROW + 8
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="harm-chart" viewBox="0 0 {_WIDTH} {foot + 6}" role="img" '
        f'aria-label="{summary}" fill="currentColor" font-family="sans-serif" font-size="11">'
        f'<title>{title}</title>{body}<text x="{_LEFT}" y="{foot}">Start</text>'
        f'<text x="{_WIDTH - _RIGHT}" y="{foot}" text-anchor="end">Latest</text></svg>'
    )


def _name(name: str, limit: int) -> str:
    return escape(xml_safe(name if len(name) <= limit else name[: limit - 1] + "…"))


def _describe(name: str, steps: _Steps, up: bool) -> str:
    levels = [mark.shown(up) for _, mark in steps]
    worst, most = max(levels) if up else min(levels), steps[-1][1].harm_max
    return f"{_name(name, 80)}: {levels[0]} at first, {worst} at worst, {levels[-1]} of {most} now."


def _row(top: int, name: str, steps: _Steps, up: bool) -> str:
    full = max(1, *(mark.harm_max for _, mark in steps))
    floor, right = top + _LABEL + _PLOT, _WIDTH - _RIGHT
    columns: dict[int, list[int]] = {}
    for column, mark in steps:
        columns.setdefault(column, []).append(floor - _PLOT * min(max(mark.shown(up), 0), full) // full)
    start, path = 0, ""
    for column, heights in columns.items():
        x = _LEFT + column * (right - _LEFT) // _COLUMNS
        start = start or x
        path += f"H{x}" if path else f"M{x} {heights[0]}"
        # Of the marks that share a column, only the highest, the lowest and the last are drawn.
        extremes = sorted({min(heights), max(heights)} - {heights[-1]})
        path += "".join(f"V{y}" for y in (*extremes, heights[-1]))
    last = steps[-1][1]
    now = f"{last.shown(up)} of {last.harm_max}" + ("" if up else " left")
    return (
        f'<text x="{_LEFT}" y="{top + 17}" font-size="13" font-weight="bold">{_name(name, 26)}</text>'
        f'<text x="{right}" y="{top + 17}" text-anchor="end">{now}</text>'
        f'<text x="{_LEFT - 6}" y="{floor - _PLOT + 4}" text-anchor="end">{full}</text>'
        f'<text x="{_LEFT - 6}" y="{floor + 4}" text-anchor="end">0</text>'
        f'<path d="M{_LEFT} {floor - _PLOT}H{right}M{_LEFT} {floor}H{right}" stroke="currentColor" opacity=".3"/>'
        f'<path d="{path}H{right}V{floor}H{start}Z" opacity=".12"/>'
        f'<path class="harm-line" d="{path}H{right}" fill="none" stroke="currentColor" stroke-width="2"/>'
    )
