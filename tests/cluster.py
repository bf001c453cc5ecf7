"""The real slurmctld and slurmd that .ci/with-slurm starts."""

import os
import subprocess

import pytest

HAS_SLURM = "SYMSEG_TEST_SLURM" in os.environ
ON_SLURM = [
    *("--profile", "profiles/slurm"),
    "--slurm-init-seconds-before-status-checks=2",
    "--seconds-between-status-checks=2",
    "--latency-wait=2",
]
needs_slurm = pytest.mark.skipif(not HAS_SLURM, reason="needs a cluster: run under .ci/with-slurm")


def jobs_of(project):
    """The id, state and memory of each job that the project submitted, in order."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format=%i|%T|%m|%Z"]
    rows = [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]
    return [row[:3] for row in rows if row[3] == str(project.folder)]
