#!/usr/bin/env python3
"""Times eyelevel's stages and commands on procedural units, with quality and peak memory beside the time.

Each figure is from the fastest of the runs, by wall time. Peak memory never reads below this script's own, about
16 MiB. The tables are Markdown. `./dev bench` builds the programs and then runs this.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
ENOUGH_SECONDS = 10  # a measurement that has taken this long is not repeated again
STAGES = ("read", "decode", "calibrate", "carve", "draw", "encode", "write")
QUALITY = (("iou", ".3f"), ("psnr", ".1f"), ("ssim", ".3f"), ("sharpness", ".0f"))
# The sample trooper, who is 100 pixels tall, as (poses, scale).
UNITS = {"1-pose": (1, 1), "13-poses": (13, 1), "130-poses": (130, 1), "200-px": (4, 2), "600-px": (4, 6)}
# (large, small, how many times the poses or the surface)
GROWTH = (("130-poses", "13-poses", 10), ("600-px", "200-px", 9))
COMMAND_UNITS = ("13-poses", "600-px")
# The scenes of data/ that are scored, and the kinds of art that each is drawn as.
SCENES = ("trooper", "knight", "wyvern", "truck", "tank-hull", "flyer")
ART: dict[str, dict[str, object]] = {"all layers": {}, "no depth or normals": {"layers": ["bright", "teamcolor"]},
                                     "colour only, 9 views": {"layers": ["diffuse"], "flaws": {"paired_views": True}}}
# A command, and the extension of what it writes.
COMMANDS = (("calibrate", ""), ("info", ""), ("check", ""), ("preview", ".png"), ("preview", ".webp"),
            ("convert", ".png"), ("export", ".glb"), ("export", ".vox"), ("synth", ".anim"))


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    output: str


@dataclass(frozen=True)
class Unit:
    name: str
    scene: Path
    source: Path
    truth: Path


class Failure(Exception):
    """A timed program did not succeed."""


def run_once(command: list[str | Path], threads: int) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+", errors="replace") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=messages,
                                   env=os.environ | {"OMP_NUM_THREADS": str(threads)})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode != 0:
            raise Failure(f"{shlex.join(map(str, command))} failed: {messages.read().strip()}")
        per_mebibyte = 2**20 if sys.platform == "darwin" else 2**10
        return Run(seconds, usage.ru_maxrss / per_mebibyte, output.buffer.read().decode(errors="replace"))


def scene_text(poses: int, scale: int) -> str:
    scene = json.loads((PROJECT / "data" / "trooper.json").read_text())
    keys = scene["poses"][:poses]
    scene["poses"] = [key | {"steps": (poses + index) // len(keys)} for index, key in enumerate(keys)]
    scene["scale"] = scale
    return json.dumps(scene)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def start_table(title: str, *headings: str) -> None:
    print(f"\n### {title}\n")
    print_row(*headings)
    print("|---" * len(headings) + "|")


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    runs: int
    threads: int

    @property
    def program(self) -> Path:
        return self.build / "eyelevel"

    @property
    def api(self) -> Path:
        return self.build / "eyelevel_benchmark"

    def fastest(self, command: list[str | Path], threads: int | None = None) -> Run:
        runs: list[Run] = []
        while len(runs) < self.runs and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
            runs.append(run_once(command, threads or self.threads))
        return min(runs, key=lambda run: run.seconds)

    def make_unit(self, name: str, scene: str) -> Unit:
        unit = Unit(name, *(self.scratch / f"{name}{ending}" for ending in (".json", ".anim", ".truth.anim")))
        print(f"Drawing {name}", file=sys.stderr)
        unit.scene.write_text(scene)
        run_once([self.program, "synth", unit.scene, "-o", unit.source, "--truth", unit.truth], self.threads)
        return unit

    def quality(self, unit: Unit, output: Path) -> list[str]:
        score = json.loads(run_once([self.api, "score", unit.truth, output], self.threads).output)
        return [format(score[name], style) if name in score else "-" for name, style in QUALITY]

    def score_scenes(self, names: list[str]) -> None:
        start_table("Picture: IoU, and PSNR in dB, against the true view", "scene", *ART)
        output = self.scratch / "out.anim"
        for name in names:
            scene = json.loads((PROJECT / "data" / f"{name}.json").read_text())
            cells = []
            for changes in ART.values():
                unit = self.make_unit(name, json.dumps(scene | changes))
                run_once([self.program, "build", unit.source, "-o", output], self.threads)
                cells.append(", ".join(self.quality(unit, output)[:2]))
            print_row(name, *cells)

    def time_builds(self, units: list[Unit]) -> dict[str, Run]:
        start_table("`build`, scored against the true view", "unit", "1 thread, s", f"{self.threads} threads, s",
                    "speed-up", "peak MiB", "input MiB", "IoU", "PSNR, dB", "SSIM", "sharpness, %")
        builds = {}
        for unit in units:
            output = self.scratch / "out.anim"
            command: list[str | Path] = [self.program, "build", unit.source, "-o", output]
            alone, together = self.fastest(command, 1), self.fastest(command)
            print_row(unit.name, f"{alone.seconds:.3f}", f"{together.seconds:.3f}",
                      f"{alone.seconds / together.seconds:.2f}", f"{together.mebibytes:.0f}",
                      f"{unit.source.stat().st_size / 2**20:.1f}", *self.quality(unit, output))
            builds[unit.name] = together
        for large, small, work in GROWTH:
            if large in builds and small in builds:
                ratio = builds[large].seconds / builds[small].seconds
                print(f"\n{large} is {work} times the work of {small}, and takes {ratio:.1f} times as long.")
        return builds

    def time_stages(self, units: list[Unit]) -> None:
        start_table(f"Stages through the C API, ms on {self.threads} threads", "unit", *STAGES, "all")
        for unit in units:
            figures = json.loads(self.fastest([self.api, "build", unit.source, self.scratch / "out.anim"]).output)
            print_row(unit.name, *(f"{1000 * figures[name]:.0f}" for name in (*STAGES, "seconds")))

    def time_commands(self, units: list[Unit]) -> None:
        start_table(f"Other commands on {self.threads} threads", "command", "unit", "program, s", "C API, s",
                    "peak MiB")
        for name, extension in COMMANDS:
            for unit in units:
                source = unit.scene if name == "synth" else unit.source
                output = self.scratch / f"{name}{extension}"
                command: list[str | Path] = [self.program, name, source]
                program = self.fastest([*command, "-o", output] if extension else command)
                api = json.loads(self.fastest([self.api, name, source, output]).output)
                print_row(f"`{name}` {extension}".strip(), unit.name, f"{program.seconds:.3f}",
                          f"{api['seconds']:.3f}", f"{program.mebibytes:.0f}")

    def time_other(self, template: str, units: list[Unit], builds: dict[str, Run]) -> None:
        start_table(f"`{template}`", "unit", "s", "times as long as `build`", "peak MiB", "IoU", "PSNR, dB",
                    "SSIM", "sharpness, %")
        output = self.scratch / "other.anim"
        for unit in units:
            output.unlink(missing_ok=True)
            other = self.fastest([word.replace("{in}", str(unit.source)).replace("{out}", str(output))
                                  for word in shlex.split(template)])
            quality = self.quality(unit, output) if output.exists() else ["-"] * len(QUALITY)
            print_row(unit.name, f"{other.seconds:.3f}", f"{other.seconds / builds[unit.name].seconds:.1f}",
                      f"{other.mebibytes:.0f}", *quality)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", nargs="+", choices=UNITS, default=list(UNITS), metavar="UNIT",
                        help=f"any of {', '.join(UNITS)} (default: all)")
    parser.add_argument("--scenes", nargs="*", choices=SCENES, default=list(SCENES), metavar="SCENE",
                        help=f"any of {', '.join(SCENES)}, whose pictures are scored (default: all)")
    parser.add_argument("--runs", type=positive, default=3, help="runs of each measurement (default: 3)")
    parser.add_argument("--threads", type=positive, default=2, help="threads to set against one (default: 2)")
    parser.add_argument("--build-only", action="store_true", help="leave out the other commands")
    parser.add_argument("--against", action="append", default=[], metavar="COMMAND",
                        help="also time this command, in which {in} and {out} stand for .anim files")
    parser.add_argument("--build", type=Path, default=PROJECT / "build", metavar="DIR",
                        help="the folder that holds the programs (default: build)")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="eyelevel-benchmark-") as scratch:
        bench = Bench(arguments.build.resolve(), Path(scratch), arguments.runs, arguments.threads)
        bench.score_scenes(arguments.scenes)
        units = [bench.make_unit(name, scene_text(*UNITS[name])) for name in arguments.units]
        builds = bench.time_builds(units)
        bench.time_stages(units)
        for template in arguments.against:
            bench.time_other(template, units, builds)
        if not arguments.build_only:
            bench.time_commands([unit for unit in units if unit.name in COMMAND_UNITS] or units)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(str(failure))
