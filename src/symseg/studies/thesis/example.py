"""The one piece that the thesis's tables and figures describe."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.tables import read_rows
from symseg.piece import Floats
from symseg.sections.thesis.novelty import FEATURES, Projection

NOISE_LEVELS = (0.0, 0.05, 0.1, 0.2, 0.5)


def choose_example(file_report: str | Path, wanted: str | None) -> str:
    """The kept file that is named, or else the one at the 90th percentile of length."""
    rows = (row for row in read_rows(file_report) if row["outcome"] == "kept")
    kept = [name for _, name in sorted((int(row["notes"]), row["file"]) for row in rows)]
    if not kept:
        raise SymsegError(f"no file was kept to show; see {file_report} and sections.meters")
    if wanted is None:
        return kept[len(kept) * 9 // 10]
    if wanted not in kept:
        raise SymsegError(f"sections.examples: '{wanted}' is no kept file of {file_report}")
    return wanted


def loading_rows(projection: Projection) -> Iterator[dict[str, Any]]:
    values = [*projection.loadings.T, projection.explained]
    for name, row in zip((*FEATURES, "explained variance ratio"), values, strict=True):
        yield {"feature": name} | {f"PC{n}": float(value) for n, value in enumerate(row, 1)}


def noisy_curves(curve: Floats, seed: int) -> dict[float, Floats]:
    """Gaussian noise on the novelty curve; each level is its standard deviation."""
    generator = np.random.default_rng(seed)
    return {level: curve + generator.normal(0, level, len(curve)) for level in NOISE_LEVELS}
