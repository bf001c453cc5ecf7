"""Model files: named arrays and JSON settings in safetensors, which can hold no code."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from symseg.core.errors import SymsegError

Arrays = dict[str, NDArray[Any]]
# Everything goes under one key, since safetensors writes several in no fixed order.
_HEADER = "symseg"


class Weights(NamedTuple):
    arrays: Arrays
    settings: dict[str, Any]


def save_weights(
    path: str | Path,
    kind: str,
    version: int,
    arrays: Mapping[str, NDArray[Any]],
    settings: Mapping[str, Any] | None = None,
) -> None:
    """`kind` names the sort of model, and `version` rises whenever old files would mislead."""
    header = {"kind": kind, "version": version, "settings": dict(settings or {})}
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    Path(path).write_bytes(save(contiguous, {_HEADER: json.dumps(header, sort_keys=True)}))


def load_weights(
    path: str | Path,
    kind: str,
    version: int,
    upgrades: Mapping[int, Callable[[Weights], Weights]] | None = None,
) -> Weights:
    """Read a model, refusing one of another kind, or of a version that has no upgrade."""
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[_HEADER])
            found_kind, found_version = header["kind"], header["version"]
            weights = Weights(file.get_tensors(), header["settings"])
    except OSError as error:
        cause = "can't be read" if Path(path).exists() else "no such model file"
        raise SymsegError(f"{path}: {cause}") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SymsegError(f"{path}: not a symseg model file, or a damaged one") from error
    if found_kind != kind:
        raise SymsegError(f"{path}: a model for '{found_kind}', not for '{kind}'")
    if upgrades and found_version in upgrades:
        return upgrades[found_version](weights)
    if found_version != version:
        raise SymsegError(
            f"{path}: a model of format {found_version}, but this symseg reads format {version}; "
            "train it again"
        )
    return weights
