#!/usr/bin/env python3
"""Draws the results of `granum-bench --json FILE` as an SVG on standard output, with a panel for each file."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any
from xml.etree import ElementTree

NAME_WIDTH, BAR_WIDTH, PANEL_WIDTH = 190, 250, 340
HEAD_HEIGHT, ROW_HEIGHT, BAR_HEIGHT = 64, 32, 12
GRANUM_COLOUR, PEER_COLOUR, INK = "#0b6bb5", "#e09f3e", "#222222"


def add(parent: ElementTree.Element, tag: str, text: str | None = None, **attributes: object) -> None:
    spelled = {key.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
               for key, value in attributes.items()}
    ElementTree.SubElement(parent, tag, spelled).text = text


def duration(microseconds: float) -> str:
    for unit, size in (("s", 1e6), ("ms", 1e3)):
        if microseconds >= 0.9995 * size:
            return f"{microseconds / size:.3g} {unit}"
    return f"{microseconds:.3g} \N{MICRO SIGN}s"


def draw_row(chart: ElementTree.Element, result: dict[str, Any], left: int, top: int) -> None:
    """A bar's length is its speed, as a share of the quickest in the row."""
    granum, peer, limit = result["granum_us"], result["peer_us"], result["limit_us"]
    quickest = min((time for time in (granum, peer, limit) if time), default=0)
    for time, colour, y in ((granum, GRANUM_COLOUR, top), (peer, PEER_COLOUR, top + BAR_HEIGHT + 1)):
        if time:
            add(chart, "rect", x=left, y=y, width=max(BAR_WIDTH * quickest / time, 1.0), height=BAR_HEIGHT, fill=colour)
            add(chart, "text", duration(time), x=left + BAR_WIDTH + 8, y=y + BAR_HEIGHT - 2, font_size=11)
    if not granum:
        add(chart, "text", "wrong answer", x=left, y=top + BAR_HEIGHT - 2)
    if limit:
        add(chart, "rect", x=left + BAR_WIDTH * quickest / limit - 1, y=top - 2, width=2, height=2 * BAR_HEIGHT + 5)


def draw_legend(chart: ElementTree.Element, peers: str) -> None:
    keys = [("Granum", GRANUM_COLOUR, BAR_HEIGHT), (peers, PEER_COLOUR, BAR_HEIGHT), ("the hardware's limit", INK, 2)]
    add(chart, "text", "Speed: longer is faster", x=NAME_WIDTH - 10, y=22, text_anchor="end")
    for place, (name, colour, width) in enumerate(key for key in keys if key[0]):
        add(chart, "rect", x=NAME_WIDTH + 90 * place, y=12, width=width, height=BAR_HEIGHT, fill=colour)
        add(chart, "text", name, x=NAME_WIDTH + 90 * place + width + 6, y=22)


def draw(runs: list[dict[str, Any]]) -> ElementTree.Element:
    usual = [{result["name"]: result for result in run["results"] if not result["variant"]} for run in runs]
    names = list(dict.fromkeys(name for results in usual for name in results))
    width, height = NAME_WIDTH + PANEL_WIDTH * len(runs), HEAD_HEIGHT + ROW_HEIGHT * len(names) + 4
    chart = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}",
                                        "width": str(width), "font-family": "sans-serif", "font-size": "12", "fill": INK})
    add(chart, "rect", width=width, height=height, fill="white")
    draw_legend(chart, ", ".join(sorted({run["peer"] for run in runs if run["peer"]})))
    for row, name in enumerate(names):
        add(chart, "text", name, x=NAME_WIDTH - 10, y=HEAD_HEIGHT + ROW_HEIGHT * row + BAR_HEIGHT + 4, text_anchor="end")
    for panel, (run, results) in enumerate(zip(runs, usual)):
        left = NAME_WIDTH + PANEL_WIDTH * panel
        add(chart, "text", run["backend"], x=left, y=HEAD_HEIGHT - 12, font_weight="bold")
        for name, result in results.items():
            draw_row(chart, result, left, HEAD_HEIGHT + ROW_HEIGHT * names.index(name))
    return chart


def read_run(path: str, left_out: list[str]) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            run: dict[str, Any] = json.load(file)
        run["results"] = [result for result in run["results"]
                          if not any(word.lower() in result["name"].lower() for word in left_out)]
        draw([run])  # so that a missing field is blamed on its file
        return run
    except OSError as error:
        sys.exit(f"granum-chart: cannot read {path}: {error.strerror}")
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"granum-chart: {path} is not from `granum-bench --json`: {error!r}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="granum-chart", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--except", dest="left_out", action="append", default=[], metavar="WORD",
                        help="leaves out the workloads whose names hold the word")
    parser.add_argument("--version", action="version", version="granum-chart @PROJECT_VERSION@")
    given = parser.parse_args()
    chart = draw([read_run(path, given.left_out) for path in given.files])
    print(ElementTree.tostring(chart).decode().replace("><", ">\n<"))


if __name__ == "__main__":
    main()
