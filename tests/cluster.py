"""The real slurmctld and slurmd that .ci/with-slurm starts."""

import os
import subprocess
import sys

import pytest

HAS_SLURM = "SYMSEG_TEST_SLURM" in os.environ
needs_slurm = pytest.mark.skipif(not HAS_SLURM, reason="needs a cluster: run under .ci/with-slurm")

# The plugin adds ten seconds to its pause whenever no job has ended, and has no setting against it.
_PROMPT_SNAKEMAKE = """
from snakemake.cli import main
from snakemake_executor_plugin_slurm import Executor

Executor.next_seconds_between_status_checks = property(lambda _: 1, lambda *_: None)
main()
"""


def on_slurm(project, *arguments):
    """The command that runs the project on the cluster."""
    _, *words = project.command(*arguments, "--profile", "profiles/slurm", "--latency-wait=2")
    return [sys.executable, "-c", _PROMPT_SNAKEMAKE, *words]


def jobs_of(project):
    """The id, state and memory of each job that the project submitted, in order."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format=%i|%T|%m|%Z"]
    rows = [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]
    return [row[:3] for row in rows if row[3] == str(project.folder)]
