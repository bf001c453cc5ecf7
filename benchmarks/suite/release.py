"""This checkout beside an earlier release, and its MusicXML reader beside Verovio.

The two sides take turns, and each figure is the median of its turns. Times are CPU time with that
of the workers, unless they say "wall". The ratio is our time over the other side's.
"""

import base64
import gc
import random
import re
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import verovio

from benchmarks.suite.inputs import MUSIC21
from benchmarks.suite.measure import symseg
from symseg.core.sources import find_sources
from symseg.core.text import decode
from symseg.formats.musicxml import format as musicxml
from symseg.formats.musicxml.container import is_compressed

_CHECKOUT = Path(__file__).parents[2]
_SONGS, _TUNES, _PICTURES = 200, 1000, 30  # at a scale of 1
_ALL_LEVELS = ("sections", "phrases")  # what `analyze` gives, in a release that lacks it
_SCORES = {
    "piano music": [
        "joplin",
        "mozart/k545",
        *(f"schumann_clara/polonaise_op1n{n}.mxl" for n in "123"),
    ],
    "art songs": ["schubert", "handel", "verdi", "schumann_robert/dichterliebe_no2.xml"],
}


class _Time(NamedTuple):
    cpu: float
    wall: float


class _Side(NamedTuple):
    checkout: Path
    commands: tuple[str, ...]

    def run(self, path, output_format, scratch):
        environment = {"PYTHONPATH": str(self.checkout.resolve() / "src")}
        runs = []
        for command in self.commands:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                words = [command, path, "-f", output_format, "-o", Path(folder, "out"), "-j", 1]
                runs.append(symseg(*words, env=environment, codes=(0, 1)))
                if not any(f.is_file() and f.stat().st_size for f in Path(folder).rglob("*")):
                    raise SystemExit(f"nothing came of {words}:\n{runs[-1].errors[-2000:]}")
        return _Time(sum(run.cpu for run in runs), sum(run.wall for run in runs))


class _Race:
    def __init__(self, inputs, args):
        self._inputs, self._args = inputs, args

    def times(self, command, earlier_commands, *jobs):
        """For each job, a path with an output format, the release's time and ours."""
        sides = _Side(self._args.release, earlier_commands), _Side(_CHECKOUT, (command,))
        for side in sides:  # a first call compiles the kernels that this work needs
            side.run(*jobs[0], self._inputs.folder)
        turns = {(job, side): [] for job in jobs for side in sides}
        for job, side in [*turns] * self._args.turns:
            turns[job, side].append(side.run(*job, self._inputs.folder))
        medians = {key: _Time(*map(median, zip(*own, strict=True))) for key, own in turns.items()}
        return [[medians[job, side] for side in sides] for job in jobs]


def release(inputs, args):
    print(f"{'Milliseconds':58}{'other':>9}{'ours':>9}{'ratio':>7}")
    race = _Race(inputs, args)

    def wanted(name):
        return re.search(args.only, name)

    def sized(count):
        return max(round(count * args.scale), 2)

    folders = [
        ("analyze songs", _ALL_LEVELS, "mid", inputs.contents("mid", sized(_SONGS))),
        ("phrases of ABC tunes", ("phrases",), "abc", inputs.contents("abc", sized(_TUNES))),
    ]
    if args.kern:
        essen = _essen(args.kern, sized(_TUNES))
        folders.append(("phrases of kern tunes", ("phrases",), "krn", essen))
    for name, earlier, suffix, contents in folders:
        if wanted(name):
            _many_files(race, inputs, name, earlier, suffix, list(contents))
    for name, command, suffix in (
        ("PNG of a tune", "phrases", "abc"),
        ("PNG of a song", "sections", "mid"),
    ):
        if wanted(name):
            _pictures(race, inputs, name, command, suffix, sized(_PICTURES))
    song = inputs.folder_of("mid", inputs.contents("mid", 1)) / "0.mid"
    for command, earlier, path in (
        ("phrases", ("phrases",), inputs.tune("abc")),
        ("phrases", ("phrases",), song),
        ("sections", ("sections",), song),
        ("analyze", _ALL_LEVELS, song),
    ):
        if wanted(name := f"one {path.suffix} file, {command}"):
            [times] = race.times(command, earlier, (path, "jsonl"))
            _row(name, *(own.cpu for own in times))
            _row(f"{name}, wall", *(own.wall for own in times))
    groups = {name: [MUSIC21 / work for work in works] for name, works in _SCORES.items()}
    for name, paths in ({Path(path).name: path for path in args.scores} or groups).items():
        if wanted(name := f"Verovio, {name}"):
            _beside_verovio(name, paths, sized(100), args.turns)


def _row(name, other, ours):
    print(f"{name:58}{1000 * other:9.1f}{1000 * ours:9.1f}{ours / other:7.2f}")


def _essen(archive, count):
    songs = [source.data for source in find_sources(archive, [".krn"])]
    yield from random.Random(0).sample(songs, min(count, len(songs)))


def _further(many, few, count):
    """What each of `count` files adds, on each side."""
    return [(more.cpu - less.cpu) / count for more, less in zip(many, few, strict=True)]


def _many_files(race, inputs, name, earlier_commands, suffix, contents):
    jobs = [(inputs.folder_of(suffix, some), "jsonl") for some in (contents, contents[:1])]
    many, one = race.times(name.split()[0], earlier_commands, *jobs)
    _row(f"{name}, each of {len(contents)}", *(own.cpu / len(contents) for own in many))
    _row(f"{name}, each after the first", *_further(many, one, len(contents) - 1))


def _pictures(race, inputs, name, command, suffix, count):
    every, first = (inputs.folder_of(suffix, inputs.contents(suffix, n)) for n in (count, 1))
    jobs = (every, "png"), (every, "jsonl"), (first, "png")
    pictures, table, one = race.times(command, (command,), *jobs)
    _row(f"{name}, each of {count}", *(own.cpu / count for own in pictures))
    _row(f"{name}, each of {count}, beyond JSONL", *_further(pictures, table, count))
    _row(f"{name}, each after the first", *_further(pictures, one, count - 1))
    _row(f"{name}, the first", *(own.cpu for own in one))


def _beside_verovio(name, paths, most, turns):
    """Verovio only loads, with no layout. Compressed scores are also timed as plain text."""
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    files = [source.data for source in find_sources(paths, (".mxl", ".xml", ".musicxml"))]
    files = random.Random(0).sample(files, min(most, len(files)))
    plain = [musicxml.unpacked(data) for data in files]
    packed = list(filter(is_compressed, files))
    for form, load, convert, scores in (
        ("plain", toolkit.loadData, decode, plain),
        (".mxl", toolkit.loadZipDataBase64, lambda data: base64.b64encode(data).decode(), packed),
    ):
        theirs = ours = 0.0
        for data in scores:
            sides = (load, convert(data)), (musicxml.read, data)
            seconds = [_seconds(*side) for side in sides * turns]
            theirs, ours = theirs + median(seconds[::2]), ours + median(seconds[1::2])
        if count := len(scores):
            _row(f"{name}, each of {count} as {form}", theirs / count, ours / count)


def _seconds(read, score):
    gc.collect()
    start = time.process_time()
    if not read(score):
        raise SystemExit("Verovio could not load a score")
    return time.process_time() - start
