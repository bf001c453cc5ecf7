"""What made a run's results."""

import hashlib
import platform
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from symseg.core.digest import file_digest
from symseg.workflow.code_digest import PACKAGE

FORMAT_VERSION = 1
_SOURCES = ("Snakefile", "rules/*.smk", "workflow_scripts/*.py")


def code_version(root: Path) -> dict[str, str | None]:
    """The release and the commit, and a digest of the source that also covers uncommitted edits."""
    files = [path for pattern in _SOURCES for path in sorted(root.glob(pattern))]
    files += [path for kind in ("*.py", "*.safetensors") for path in sorted(PACKAGE.rglob(kind))]
    digest = hashlib.sha256(" ".join(map(file_digest, files)).encode()).hexdigest()
    commit = None
    if (root / ".git").exists() and shutil.which("git"):
        git = subprocess.run(["git", "rev-parse", "HEAD"], cwd=root, capture_output=True, text=True)
        commit = git.stdout.strip() if git.returncode == 0 else None
    return {"version": metadata.version("symseg"), "commit": commit, "source_sha256": digest}


def provenance(
    config: Mapping[str, Any],
    code: Mapping[str, Any],
    data: Mapping[str, str],
    results: Iterable[str],
) -> dict[str, Any]:
    # Of two installations, the one that comes first on the path is the one in use.
    packages = {package.name: package.version for package in reversed([*metadata.distributions()])}
    return {
        "format_version": FORMAT_VERSION,
        "code": code,
        "python": platform.python_version(),
        "platform": platform.platform(),
        "data_sha256": data,
        "config": config,
        "packages": dict(sorted(packages.items())),
        "results_sha256": {path: file_digest(path) for path in results},
    }
