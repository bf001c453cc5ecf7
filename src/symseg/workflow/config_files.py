"""Config files as editors save them."""

import hashlib
from pathlib import Path
from typing import Any

import yaml

from symseg.core.errors import SymsegError
from symseg.core.text import decode

Config = dict[str, Any]
_COPIES = Path(".snakemake/symseg/configs")


def read_config(path: Path) -> Config:
    """A file that is empty, or all comments, changes nothing."""
    try:
        config = yaml.safe_load(decode(path.read_bytes()))
    except OSError as error:
        raise SymsegError(f"{path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise SymsegError(f"{path}: not valid YAML: {error}") from None
    if not isinstance(config, dict | None):
        raise SymsegError(f"{path}: expected lines such as 'key: value', as in our config.yaml")
    return config or {}


def for_snakemake(name: str) -> str:
    """The file or, since Snakemake takes only a mapping in UTF-8, a copy that is one."""
    path = Path(name)
    if path.suffix == ".json":  # may be indented with tabs, which YAML forbids
        return name
    config, data = read_config(path), path.read_bytes()
    if config and decode(data).encode() == data:
        return name
    copy = _COPIES / f"{hashlib.sha256(data).hexdigest()[:16]}.yaml"
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(yaml.safe_dump(config), "utf-8")
    return str(copy)
