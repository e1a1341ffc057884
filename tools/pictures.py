#!/usr/bin/python3
"""pictures.py FOLDER: draws the manual's PNGs from the scenes in data/. `./dev pictures` runs it."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

DATA = Path(__file__).resolve().parent.parent / "data"
SLATE = (96, 104, 116)
SKY = (150, 180, 202)
GAP = 16  # pixels round each frame
DIRECTIONS = 17  # of a scene's pose

Row = list[Image.Image]


def eyelevel(*words: str | int | Path) -> None:
    subprocess.run(["eyelevel", *map(str, words)], check=True)


def frames(sprite: Path, wanted: list[int], directions: int = DIRECTIONS, zoom: int = 2) -> Row:
    """Some directions of the first pose, in the player's colour and cropped."""
    path = sprite.with_suffix(".preview.png")
    eyelevel("preview", sprite, "-o", path, "--pose", 0, "--columns", directions, "--zoom", zoom,
             "--background", "none", "--no-labels")
    sheet = Image.open(path).convert("RGBA")
    width = sheet.width // directions
    cells = [sheet.crop((i * width, 0, (i + 1) * width, sheet.height)) for i in wanted]
    return [cell.crop(cell.getchannel("A").getbbox()) for cell in cells]


def table(rows: list[Row], background: tuple[int, int, int] = SLATE) -> Image.Image:
    """Each frame stands on the foot of its row, in the middle of its column."""
    widths = [max(frame.width for frame in column) + GAP for column in zip(*rows)]
    heights = [max(frame.height for frame in row) + GAP for row in rows]
    picture = Image.new("RGB", (sum(widths) + GAP, sum(heights) + GAP), background)
    for y, row in enumerate(rows):
        for x, frame in enumerate(row):
            left = sum(widths[:x]) + (GAP + widths[x] - frame.width) // 2
            picture.paste(frame, (left, sum(heights[: y + 1]) - frame.height), frame)
    return picture


def comparison(scratch: Path, scenes: dict[str, list[int]], *options: str) -> list[Row]:
    """Three rows of the scenes' directions: from above, redrawn, and the true view."""
    rows: list[Row] = [[], [], []]
    for name, wanted in scenes.items():
        source, redrawn, truth = (scratch / f"{name}-{side}.anim" for side in ("source", "redrawn", "truth"))
        if not source.exists():
            eyelevel("synth", DATA / f"{name}.json", "-o", source, "--truth", truth)
        eyelevel("build", source, "-o", redrawn, *options)
        for row, sprite in zip(rows, (source, redrawn, truth)):
            row += frames(sprite, wanted)
    return rows


def inn(scratch: Path) -> Row:
    zoom = 4
    art = Image.open(DATA / "bands/inn.png").convert("RGBA")
    row = [art.resize((zoom * art.width, zoom * art.height), Image.Resampling.NEAREST)]
    for elevation, wanted in ((0, [0, 1]), (30, [1])):
        sprite = scratch / f"inn-{elevation}.png"
        eyelevel("build", DATA / "bands/inn.png", "--bands", DATA / "bands/inn.json", "-o", sprite,
                 "--elevation", elevation, "--scale", zoom)
        row += frames(sprite, wanted, directions=8, zoom=1)
    return row


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pictures = {
            "before-after": table(comparison(scratch, {"trooper": [2, 8, 13], "wyvern": [11], "truck": [11]})[:2]),
            "scenes": table(comparison(scratch, {"knight": [4, 12], "wyvern": [4, 12], "truck": [4, 12]})),
            "lifted": table([[row[0] for row in comparison(scratch, {"trooper": [13]}, "--stills")]]),
            "inn": table([inn(scratch)], SKY),
        }
    for stem, picture in pictures.items():
        picture.save(folder / f"{stem}.png", optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
