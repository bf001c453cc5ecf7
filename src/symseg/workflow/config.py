"""Fill the workflow's config with its defaults, and check it against the schema."""

import difflib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config

from symseg.core.errors import SymsegError
from symseg.sections.thesis.tokenizer_settings import changed_settings
from symseg.workflow.config_files import Config, read_config
from symseg.workflow.plan import default_archives

DEFAULTS = Path(__file__).with_name("defaults.yaml")


def load_schema(root: Path) -> Config:
    """The whole schema; config/schema/ has one file for each top-level key."""
    files = sorted((root / "config" / "schema").glob("*.yaml"))
    properties = {file.stem: read_config(file) for file in files}
    return {"type": "object", "additionalProperties": False, "properties": properties}


def resolve_config(config: Config, root: Path) -> None:
    """Complete `config` in place from the config.yaml in `root`, or name every fault in it."""
    schema, resolved = load_schema(root), read_config(DEFAULTS)
    resolved["data"]["archives"] = default_archives()
    try:
        for changes in (read_config(root / "config.yaml"), config):
            update_config(resolved, _filled_in(changes, schema))
    except SymsegError as error:
        raise WorkflowError(str(error)) from None
    resolved = _typed(resolved, schema)
    errors = Draft202012Validator(schema).iter_errors(resolved)
    faults = [fault for error in errors for fault in _describe(error)]
    if faults := faults or _tokenizer_faults(resolved):
        raise WorkflowError("Invalid config:\n" + "\n".join(f"  {fault}" for fault in faults))
    config.update(resolved)


def _tokenizer_faults(config: Config) -> list[str]:
    try:
        changed_settings(config["sections"]["tokenizer"], "sections.tokenizer")
    except SymsegError as error:
        return [str(error)]
    return []


def _filled_in(section: Config, schema: Config) -> Config:
    """Without the keys that were left empty, except those for which null is a setting."""
    kept = {}
    for key, value in section.items():
        inner = _schema_of(key, schema)
        if value is not None or not inner or Draft202012Validator(inner).is_valid(None):
            kept[key] = _filled_in(value, inner) if isinstance(value, dict) else value
    return kept


def _schema_of(key: str, schema: Config) -> Config:
    return dict(schema.get("properties", {}).get(key, schema.get("additionalProperties") or {}))


def _typed(value: Any, schema: Config) -> Any:
    """Give numbers the schema's type: `--config` passes nested values as text, and YAML 1.1
    reads 1e-3 as text."""
    if isinstance(value, dict):
        return {key: _typed(item, _schema_of(key, schema)) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item, schema.get("items", {})) for item in value]
    allowed = str([option.get("type") for option in schema.get("anyOf", [schema])])
    if isinstance(value, str):
        word = value.lower()
        if "null" in allowed and word in ("null", "~"):
            return None
        if "boolean" in allowed and word in ("true", "false"):
            return word == "true"
    if type(value) in (str, int, float) and ("number" in allowed or "integer" in allowed):
        try:
            number = float(value)
        except ValueError:
            return value
        if not math.isfinite(number):
            return str(value)
        # One spelling for each number, so that retyping 1 as 1.0 reruns nothing.
        return int(number) if number.is_integer() else number
    return value


def _describe(error: ValidationError) -> Iterator[str]:
    path = [str(part) for part in error.absolute_path]
    if error.validator != "additionalProperties":
        yield f"{'.'.join(path) or 'config.yaml'}: {error.message}"
        return
    schema: Any = error.schema
    given: Any = error.instance
    for key in [str(key) for key in given if key not in schema["properties"]]:
        similar = difflib.get_close_matches(key, schema["properties"], n=1)
        hint = f"; did you mean '{similar[0]}'?" if similar else ""
        yield f"{'.'.join([*path, key])}: unknown key{hint}"
