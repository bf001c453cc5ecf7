"""Time a command, and take its peak memory.

Linux counts a parent's memory into its child's peak, so this file is also a small launcher that
stands between the two.
"""

import json
import os
import resource
import subprocess
import sys
import time
from functools import partial
from typing import NamedTuple


class Run(NamedTuple):
    wall: float
    cpu: float  # with that of its workers
    megabytes: float  # of its largest process
    code: int
    errors: str

    def __str__(self):
        return f"{self.wall:7.2f} s {self.cpu:7.2f} CPU s {self.megabytes:6.0f} MB"


def python(*words, codes=(0,), cwd=None, env=None, capped=False, cores=None):
    """Run Python with these arguments. `capped` allows it 4 GB and 30 CPU seconds.

    On Linux, it and all its workers share so many `cores`.
    """
    launched = subprocess.run(
        [sys.executable, "-S", __file__, "capped" * capped, sys.executable, *map(str, words)],
        capture_output=True,
        check=True,
        cwd=cwd,
        env=os.environ | (env or {}),
        preexec_fn=partial(_pin, cores) if cores and hasattr(os, "sched_setaffinity") else None,
    )
    run = Run(*json.loads(launched.stdout), launched.stderr.decode(errors="replace"))
    if run.code not in codes:
        raise SystemExit(f"exit code {run.code} from {words}:\n{run.errors[-2000:]}")
    return run


def _pin(cores):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def symseg(*words, **options):
    return python("-m", "symseg", *words, **options)


def _launch(capped, *command):
    if capped:
        resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    start = time.perf_counter()
    code = subprocess.call(command, stdout=subprocess.DEVNULL)
    wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([wall, usage.ru_utime + usage.ru_stime, megabytes, code]))


if __name__ == "__main__":
    _launch(*sys.argv[1:])
