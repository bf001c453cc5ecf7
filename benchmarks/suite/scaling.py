"""The cost of starting, of more files, and the gain from a second core."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.suite.measure import python, symseg
from symseg.methods import method_table

_SNAKEFILE = Path(__file__).parents[2] / "Snakefile"
_CORPORA = {"phrases": ("abc", 400), "sections": ("mid", 150)}  # a second or two of work
_SOME_SKIPPED = (0, 1)

CENSUS = "results/work/sections/own/census.json"


def startup(inputs, args):
    """The median of five turns, then a first call, for which Numba has no compiled code."""
    calls = {"import torch": ["-c", "import torch"]}
    for task, suffix in (("phrases", "krn"), ("phrases", "mid"), ("sections", "mid")):
        calls[f"{task} tune.{suffix}"] = ["-m", "symseg", task, inputs.tune(suffix)]
    runs = defaultdict(list)
    for name, words in [*calls.items()] * 5:
        runs[name].append(python(*words))
    for name, turns in runs.items():
        print(f"{name:30}{sorted(turns)[2]}")
    for task in _CORPORA:
        empty = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=inputs.folder)}
        print(f"{task + ', first call':30}{symseg(task, inputs.tune('mid'), env=empty)}")


def _batch(inputs, task, archive, jobs):
    table = inputs.folder / "table.parquet"
    return symseg(task, archive, "-o", table, "--overwrite", "-j", jobs, codes=_SOME_SKIPPED)


def files(inputs, args):
    for task, (suffix, size) in _CORPORA.items():
        size = max(round(size * args.scale), 1)
        runs = {
            n: _batch(inputs, task, inputs.corpus(suffix, n, size), 1) for n in (size, 10 * size)
        }
        for count, run in runs.items():
            print(f"{task:9}{count:7} files {run}")
        print(f"{runs[10 * size].cpu / runs[size].cpu:.1f} times the CPU time")


def cores(inputs, args):
    """Wall time, so it needs a machine with two idle cores."""
    for task, (suffix, size) in _CORPORA.items():
        count = max(round(10 * size * args.scale), 1)
        one, two = (_batch(inputs, task, inputs.corpus(suffix, count), jobs) for jobs in (1, 2))
        _compare(f"{task}, {count} files", one, two)


def workflow_cores(inputs, args):
    count = max(round(3000 * args.scale), 2)
    snakemake = _workflow(inputs, count)
    filtering = [snakemake(jobs, "-f", CENSUS) for jobs in (1, 2)]
    _compare(f"workflow, filtering {count} files", *filtering)
    target = _boundaries("supervised")
    segmenting = [snakemake(jobs, target, "-R", "predict_sections") for jobs in (1, 2)]
    _compare(f"workflow, segmenting {count} files", *segmenting)


def _compare(name, one, two):
    print(
        f"{name}\n  one core  {one}\n  two cores {two}\n  {one.wall / two.wall:.2f} times as fast"
    )


def workflow(inputs, args):
    """The jobs that the workflow runs for each file of a MIDI corpus."""
    size = max(round(100 * args.scale), 2)
    for count in (size, 10 * size):
        snakemake = _workflow(inputs, count, size)
        print(f"{count:6} files, {'filtering':13}{snakemake(1, CENSUS)}")
        for method in method_table("sections"):  # the first of pelt and binseg also tokenizes
            print(f"{count:6} files, {method:13}{snakemake(1, _boundaries(method))}")


def _boundaries(method):
    return f"results/sections/own/boundaries_{method}.jsonl"


def _workflow(inputs, count, distinct=None):
    """A function that runs Snakemake in a new folder, with so many files as the corpus `own`."""
    folder = Path(tempfile.mkdtemp(dir=inputs.folder))
    settings = {"own_midi": str(inputs.corpus("mid", count, distinct)), "meters": None}
    (folder / "own.json").write_text(json.dumps({"sections": settings}))
    options = ["-m", "snakemake", "--configfile", "own.json", "-s", _SNAKEFILE, "-d", folder]
    return lambda jobs, *words: python(*options, "--cores", jobs, *words, cwd=folder)
