"""The default run of this checkout beside that of an earlier release, both without bfloat16.

Each side runs in a new copy of its sources, so nothing is compiled or cached. It takes about a
quarter of an hour on one core.
"""

import os
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.suite.measure import python
from symseg.core.tables import read_rows

_CHECKOUT = Path(__file__).parents[2]
_SOURCES = "Snakefile config.yaml config envs profiles rules src workflow_scripts".split()  # noqa: SIM905
_USAGE = re.compile(r"CPU time ([\d.]+) s, peak memory (\d+) MB")
# The default run's tables that have intervals, with the columns that name a row.
_TABLES = {
    "table3": ["meter"],
    "table4": ["model"],
    "table5": ["model"],
    "table6": ["meter"],
    "phrases_leaderboard": ["method", "meter", "convention"],
    "phrases_by_labels": ["labelled_songs"],
    "phrases_ablation": ["model", "without"],
    "phrases_traditions": ["tradition", "method", "with_labels"],
}


class Job(NamedTuple):
    rule: str
    seconds: float
    megabytes: int  # with its largest worker's


def cold_make(inputs, args):
    folders = [Path(tempfile.mkdtemp(dir=inputs.folder)) for _ in range(2)]
    theirs, ours = map(run_cold, (args.release, _CHECKOUT), folders, [args.jobs] * 2)
    print(f"release {theirs}\nours    {ours}\n{ours.cpu / theirs.cpu:.0%} of the CPU time")
    compare_jobs(*map(logged_jobs, folders))
    compare_scores(*folders)


def run_cold(checkout, folder, cores):
    for name in _SOURCES:
        if (checkout / name).is_dir():
            skipped = shutil.ignore_patterns("__pycache__")
            shutil.copytree(checkout / name, folder / name, ignore=skipped)
        else:
            shutil.copy(checkout / name, folder)
    paths = [folder / "src", Path(__file__).with_name("without_bfloat16")]
    environment = {
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
        "PYTHONDONTWRITEBYTECODE": "",
        "NUMBA_CACHE_DIR": str(folder / "cache" / "numba"),
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
    return python("-m", "snakemake", "all", "--cores", cores, cwd=folder, env=environment)


def logged_jobs(folder):
    logs = folder / "logs"
    return [
        Job(path.relative_to(logs).parts[0].removesuffix(".log"), float(usage[1]), int(usage[2]))
        for path in logs.rglob("*.log")
        if (usage := _USAGE.search(path.read_text("utf-8")))
    ]


def compare_jobs(theirs, ours):
    totals = [sum(job.seconds for job in jobs) for jobs in (theirs, ours)]
    print(f"in jobs alone, {totals[1]:.0f} of {totals[0]:.0f} CPU s: {totals[1] / totals[0]:.0%}")
    by_rule = Counter()
    for job in ours:
        by_rule[job.rule] += job.seconds
    print("our slowest rules:", ", ".join(f"{r} {s:.0f} s" for r, s in by_rule.most_common(8)))
    largest = max(ours, key=lambda job: job.megabytes)
    print(f"our largest job: {largest.rule}, {largest.megabytes} MB")


def compare_scores(release, checkout):
    theirs, ours = dict(_scores(release)), dict(_scores(checkout))
    shared = [name for name in theirs if name in ours]
    outside = [name for name in shared if not theirs[name][1] <= ours[name][0] <= theirs[name][2]]
    print(f"{len(shared) - len(outside)} of {len(shared)} F-scores are in the release's intervals")
    for name in outside:
        (old, low, high), new = theirs[name], ours[name][0]
        side = "above" if new > high else "below"
        print(f"  {side}: {new} against {old} ({low} to {high}), {', '.join(name)}")


def _scores(folder):
    """Each F-score's name, with its value and the ends of its interval."""
    for table, keys in _TABLES.items():
        seen = Counter()
        for row in read_rows(folder / "results" / f"{table}.csv"):
            name = (table, *(row[key] for key in keys))
            seen[name] += 1  # a method may have a second row, for after it was adapted
            for stem in (column[:-4] for column in row if column.endswith("f_score_low")):
                score = row.get(stem) or row[stem.removesuffix(" f_score")]
                values = tuple(map(float, (score, row[f"{stem}_low"], row[f"{stem}_high"])))
                yield (*name, stem + " adapted" * (seen[name] > 1)), values
