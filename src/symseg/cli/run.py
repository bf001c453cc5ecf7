"""`symseg run`: the packaged workflow, with the current folder as its working folder."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from symseg.workflow.config_files import for_snakemake

_PACKAGE = Path(__file__).resolve().parents[1]
_LOCAL_CONFIG = "config.yaml"


def workflow_root() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its top."""
    packaged = _PACKAGE / "pipeline"
    return packaged if (packaged / "Snakefile").exists() else _PACKAGE.parents[1]


def snakemake_arguments(words: Sequence[str]) -> list[str]:
    root = workflow_root()

    def located(name: str) -> str:
        candidates = (Path(name), root / name, root / "profiles" / name)
        return str(next((path for path in candidates if path.exists()), name))

    parser = argparse.ArgumentParser("symseg run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--profile")
    parser.add_argument("--workflow-profile")
    ours, others = parser.parse_known_args(words)
    # Snakemake keeps only its last --configfile, and in it the later files win.
    configs = [_LOCAL_CONFIG] * os.path.isfile(_LOCAL_CONFIG) + list(map(located, ours.configfile))
    arguments = ["--configfile", *map(for_snakemake, configs)] if configs else []
    for option, name in (
        ("--profile", ours.profile),
        ("--workflow-profile", ours.workflow_profile),
    ):
        arguments += [option, located(name)] if name else []
    return [*arguments, "--snakefile", str(root / "Snakefile"), *others]


def run_workflow(words: Sequence[str]) -> int:
    """In this process, so that signals and the exit code are Snakemake's own."""
    from snakemake.cli import main

    sys.argv = ["snakemake", *snakemake_arguments(words)]
    main()
    return 0
