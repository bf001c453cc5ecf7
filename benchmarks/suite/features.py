"""Each method, reader and writer on a tune, on two long pieces and on two sizes of corpus."""

import re
import resource
import shutil
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.suite.measure import symseg
from symseg.api.analysis import analyze_files
from symseg.api.batch import segment_files
from symseg.core.choices import DEFAULT_METHOD, TASKS
from symseg.core.errors import Skipped
from symseg.methods import load_method, method_table
from symseg.results.table import ANALYSIS_TABLES, FILE_FORMATS, TABLE_FORMATS, TABLES, writer_of

_BARS = (250, 2500)
_FILES = 10
_ANALYZE = "analyze"


class Feature(NamedTuple):
    task: str
    suffix: str
    method: str = DEFAULT_METHOD
    format: str = "jsonl"
    split: bool = False
    model: str | None = None

    def __str__(self):
        return f"{self.task} {self.method} {self.suffix} > {self.format}" + " split" * self.split


def _features(args):
    for task, suffix in zip(TASKS, ("abc", "mid"), strict=True):
        for method in method_table(task):
            if not hasattr(load_method(task, method), "NEEDS_MODEL"):
                yield Feature(task, suffix, method)
            elif args.ensemble:
                yield Feature(task, suffix, method, model=args.ensemble)
    yield Feature("phrases", "mid")
    for suffix in ("krn", "musicxml"):
        yield Feature("phrases", suffix)
        yield Feature("phrases", suffix, format="annotated")
    for name in (*TABLE_FORMATS, *FILE_FORMATS):
        if name != "jsonl":
            yield Feature("phrases", "abc", format=name)
    for name in ("annotated", "musicxml", "png", "html"):
        yield Feature("sections", "mid", format=name)
    yield Feature("sections", "krn", format="musicxml")
    yield Feature("sections", "musicxml", format="kern")
    yield Feature("sections", "mid", format="midi", split=True)
    yield Feature("phrases", "abc", format="musicxml", split=True)
    for suffix, name in (("abc", "jsonl"), ("mid", "jsonl"), ("mid", "png"), ("krn", "annotated")):
        yield Feature(_ANALYZE, suffix, format=name)


def _table(inputs, args, measure, last_heading=""):
    """`measure` gives the CPU seconds for one input, and a remark."""
    count = max(round(_FILES * args.scale), 1)
    sizes = ["1 tune", *(f"{n} bars" for n in _BARS), *(f"{n} files" for n in (count, 10 * count))]
    print(f"{'CPU seconds':42}", *(f"{size:>10}" for size in sizes), last_heading)
    for feature in _features(args):
        if re.search(args.only, str(feature)):
            paths = [inputs.tune(feature.suffix), *(inputs.piece(feature.suffix, n) for n in _BARS)]
            paths += [inputs.corpus(feature.suffix, n, count) for n in (count, 10 * count)]
            seconds, remarks = zip(*(measure(feature, path) for path in paths), strict=True)
            print(f"{feature!s:42}", *(f"{value:10.3f}" for value in seconds), remarks[2])


@contextmanager
def _output(inputs, feature):
    folder = Path(tempfile.mkdtemp(dir=inputs.folder))
    yield folder / "table" if feature.format in TABLE_FORMATS else folder
    shutil.rmtree(folder)


def through_commands(inputs, args):
    def measure(feature, path):
        words = [feature.task, path, "-f", feature.format, "-j", 1]
        words += ["-m", feature.method] * (feature.task != _ANALYZE)
        words += ["--split"] * feature.split + ["--model", feature.model] * bool(feature.model)
        with _output(inputs, feature) as output:
            run = symseg(*words, "-o", output)
        return run.cpu, f"{run.megabytes:6.0f}"

    _table(inputs, args, measure, f"MB for {_BARS[1]} bars")


def through_api(inputs, args):
    """In a process that has made such a call before."""

    def measure(feature, path):
        run(feature, inputs.tune(feature.suffix))
        return run(feature, path)

    def run(feature, path):
        writes_files = feature.format in FILE_FORMATS
        options = {"format": [feature.format] * writes_files, "split": feature.split}
        find = partial(segment_files, feature.task, method=feature.method, model=feature.model)
        tables = TABLES
        if feature.task == _ANALYZE:
            find, tables = analyze_files, ANALYSIS_TABLES
        with _output(inputs, feature) as output:
            start = _cpu_seconds()
            answers = list(find(path, output=output, **options))
            if skipped := [answer for answer in answers if isinstance(answer, Skipped)]:
                raise SystemExit(f"{feature}: {skipped[0]}")
            if not writes_files:
                with output.open("wb") as file:
                    writer_of(feature.format, tables)(answers, file)
            return _cpu_seconds() - start, ""

    _table(inputs, args, measure)


def _cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    # A worker that waits for the next call isn't among the children that have ended.
    living = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return living + sum(usage.ru_utime + usage.ru_stime for usage in usages)
