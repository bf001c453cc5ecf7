"""Run the real workflow from a copy of the repository, which a test may edit."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from snakemake.utils import update_config

ROOT = Path(__file__).parents[1]
SOURCES = "Snakefile Makefile config.yaml config envs profiles rules workflow_scripts".split()  # noqa: SIM905
REPORT_RULES = {"all", "record_provenance", "build_overview", "build_report"}


class Project:
    def __init__(self, folder):
        """It runs the repository's own package until that is edited, to share its kernels."""
        self.folder = folder
        (folder / "src").mkdir(parents=True)
        for name in SOURCES:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy2
            copy(ROOT / name, folder / name)
        self.config = yaml.safe_load((ROOT / "tests" / "small.yaml").read_text())
        self.configure()
        self.environment = os.environ | {
            "PYTHONPATH": f"{folder / 'src'}{os.pathsep}{ROOT / 'src'}",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONDONTWRITEBYTECODE": "",
            "NO_PROXY": "127.0.0.1",
        }

    def copy_package(self):
        """The copy keeps the files' times, so the kernels that are compiled by now stay valid."""
        if not (package := self.folder / "src" / "symseg").exists():
            being_written = shutil.ignore_patterns("*.pyc.*", "*.tmp.*")
            shutil.copytree(ROOT / "src" / "symseg", package, ignore=being_written)

    def configure(self, **changes):
        update_config(self.config, changes)
        (self.folder / "settings.json").write_text(json.dumps(self.config))

    def edit(self, path, old, new):
        if path.startswith("src/"):
            self.copy_package()
        file = self.folder / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def command(self, *arguments):
        return ["snakemake", *map(str, arguments), "--configfile", self.folder / "settings.json"]

    def call(self, command, cwd=None, check=True):
        """Returns all that the command printed."""
        done = subprocess.run(
            command,
            cwd=cwd or self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == check, done.stdout[-6000:]
        return done.stdout

    def run(self, *arguments, **options):
        return self.call(self.command(*arguments), **options)

    def planned(self, *arguments):
        """How many jobs of each rule a run would start, apart from those of the report."""
        return jobs_in(self.run(*arguments, "--dry-run"))

    @contextmanager
    def running(self, command):
        """Start a run in a process group of its own, and SIGKILL that group at the end."""
        with (self.folder / "background.log").open("w") as log:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def wait_for(self, condition, process, seconds=900):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            alive = process.poll() is None and time.monotonic() < deadline
            assert alive, (self.folder / "background.log").read_text()[-6000:]
            time.sleep(0.05)
        return result

    def on_first_write(self, name, action):
        """Run `action` in the job that first opens a file of this name to write, once only."""
        marker = self.folder / f"reached_{name}"
        with (self.folder / "src" / "sitecustomize.py").open("a") as file:
            file.write(_HOOK.format(name=name, marker=str(marker), action=action))
        return marker

    def kill_at(self, condition, command):
        with self.running(command) as run:
            self.wait_for(condition, run)

    def table(self, name):
        with (self.folder / "results" / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def results(self):
        """The bytes of every result that the provenance lists, less measured times."""
        record = json.loads((self.folder / "results" / "provenance.json").read_text())
        return {path: _untimed(self.folder / path) for path in record["results_sha256"]}


_HOOK = """
import os, sys, time

def hook(event, arguments):
    writing = event == "open" and "w" in str(arguments[1]) and str(arguments[0]).endswith({name!r})
    if writing and not os.path.exists({marker!r}):
        os.mkdir({marker!r})
        with open(arguments[0], "w") as file:
            file.write("half a file")
        os.mkdir({marker!r} + "/written")
        {action}

sys.addaudithook(hook)
"""


def _untimed(path):
    if path.suffix != ".csv" or "ms_per_song" not in path.read_text("utf-8"):
        return path.read_bytes()
    with path.open(newline="", encoding="utf-8") as file:
        return [row | {"ms_per_song": None} for row in csv.DictReader(file)]


def jobs_in(output):
    rules = re.findall(r"^(?:local)?rule (\w+):$", output, flags=re.MULTILINE)
    return Counter(rule for rule in rules if rule not in REPORT_RULES)
