"""The cost of starting, of more files, and the gain from a second core."""

import json
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks.suite.measure import python, symseg
from symseg.methods import method_table

_SNAKEFILE = Path(__file__).parents[2] / "Snakefile"
_CORPORA = {"phrases": ("abc", 400), "sections": ("mid", 150)}  # a second or two of work
_SOME_SKIPPED = (0, 1)
_CENSUS = "results/work/sections/own/census.json"
_BOUNDARIES = "results/sections/own/boundaries_{}.jsonl"
_WORKFLOWS = {
    "workflow, filter and sections": [*map(_BOUNDARIES.format, ("pelt", "binseg", "supervised"))],
    "workflow, analysis": ["analysis"],
}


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
    """Ten times the same files, through the commands and the workflow, on one core."""

    def tenfold(name, size, run):
        size = max(round(size * args.scale), 2)
        run(size, size)  # compiles the kernels
        few, many = run(size, size), run(10 * size, size)
        print(f"{name}\n{size:7} files {few}\n{10 * size:7} files {many}")
        print(f"  {many.cpu / few.cpu:.1f} times the CPU time")

    def command(task, suffix, count, distinct):
        return _batch(inputs, task, inputs.corpus(suffix, count, distinct), 1)

    for task, (suffix, size) in _CORPORA.items():
        tenfold(task, size, partial(command, task, suffix))
    tenfold("evaluate --labels, all files of one name", 200, partial(_namesakes, inputs))
    for name, targets in _WORKFLOWS.items():
        tenfold(name, 50, lambda *sizes, own=targets: _workflow(inputs, *sizes)(1, *own))


def _namesakes(inputs, count, _):
    folder, tune = Path(tempfile.mkdtemp(dir=inputs.folder)), inputs.tune("abc").read_bytes()
    for number in range(count):
        (folder / str(number)).mkdir()
        (folder / str(number) / "tune.abc").write_bytes(tune)
    labels = folder / "labels.csv"
    labels.write_text("source,quarter\n" + "".join(f"{n}/tune.abc,8\n" for n in range(count)))
    return symseg("evaluate", "phrases", folder, "--labels", labels, "-m", "rests", "-j", 1)


def cores(inputs, args):
    """Wall time, so it needs a machine with two idle cores."""
    for task, (suffix, size) in _CORPORA.items():
        count = max(round(10 * size * args.scale), 1)
        one, two = (_batch(inputs, task, inputs.corpus(suffix, count), jobs) for jobs in (1, 2))
        _compare(f"{task}, {count} files", one, two)


def workflow_cores(inputs, args):
    """One cold call from an archive to the results, with Snakemake's start and the filter in it."""
    count = max(round(2000 * args.scale), 2)
    for name, targets in _WORKFLOWS.items():
        _workflow(inputs, min(count, 50))(2, *targets)  # compiles the kernels
        one, two = (_workflow(inputs, count)(cores, *targets) for cores in (1, 2))
        _compare(f"{name}, {count} files", one, two)


def _compare(name, one, two):
    print(
        f"{name}\n  one core  {one}\n  two cores {two}\n  {one.wall / two.wall:.2f} times as fast"
    )


def workflow(inputs, args):
    """The jobs that the workflow runs for each file of a MIDI corpus."""
    size = max(round(100 * args.scale), 2)
    for count in (size, 10 * size):
        snakemake = _workflow(inputs, count, size)
        print(f"{count:6} files, {'filtering':13}{snakemake(1, _CENSUS)}")
        for method in method_table("sections"):  # the first of pelt and binseg also tokenizes
            print(f"{count:6} files, {method:13}{snakemake(1, _BOUNDARIES.format(method))}")


def _workflow(inputs, count, distinct=None):
    """A function that runs Snakemake in a new folder, with so many files as the corpus `own`."""
    folder = Path(tempfile.mkdtemp(dir=inputs.folder))
    music = str(inputs.corpus("mid", count, distinct))
    settings = {"sections": {"own_midi": music, "meters": None}, "analysis": {"music": music}}
    (folder / "own.json").write_text(json.dumps(settings))
    options = ["-m", "snakemake", "--configfile", "own.json", "-s", _SNAKEFILE, "-d", folder]
    # A job overlaps with its worker, so without pinning `--cores 1` would get more than one core.
    return lambda cores, *words: python(*options, "--cores", cores, *words, cwd=folder, cores=cores)
