"""What was run, on which music, with which settings: the opening of the overview."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from symseg.core.markup import escaped
from symseg.corpora.census import Census

_SPLITS = {"train": "to train", "validation": "to validate", "test": "to test"}


def run_facts(
    provenance: Mapping[str, Any],
    defaults: Mapping[str, Any],
    censuses: Sequence[tuple[str, Census]],
) -> str:
    """As HTML. Each census comes with its task."""
    code = provenance["code"]
    version = f"symseg {code['version']}"
    version += f" (commit {code['commit'][:7]})" if code["commit"] else ""
    changes = [f"<code>{escaped(line)}</code>" for line in _changes(provenance["config"], defaults)]
    settings = f"Settings that differ from the defaults: {', '.join(changes)}."
    return (
        f"<p>{escaped(version)} ran the paper's study of phrases (Bassan, Adi and Rosenschein, "
        "2022), the thesis's study of sections, and its own methods on this music:</p>"
        f"<ul>{''.join(_corpus(task, census) for task, census in censuses)}</ul>"
        f"<p>{settings if changes else 'All settings are the defaults.'}</p>"
    )


def _corpus(task: str, census: Census) -> str:
    sizes = [f"{census.splits[s]:,} {use}" for s, use in _SPLITS.items() if census.splits.get(s)]
    pieces = f"Pieces: {census.outcomes['kept']:,}"
    pieces += f" ({', '.join(sizes)})" if census.protocol and sizes else ""
    return (
        f"<li><b>{task.capitalize()} of {escaped(census.title)}</b> "
        f"(<code>{escaped(census.corpus)}</code>). {escaped(census.about)} {pieces}.</li>"
    )


def _changes(config: Mapping[str, Any], defaults: Mapping[str, Any]) -> Iterator[str]:
    for key, default in defaults.items():
        value = config.get(key, default)
        if key == "archives":  # the corpora fill these in, and the provenance lists them
            continue
        if default and isinstance(default, Mapping):
            yield from (f"{key}.{line}" for line in _changes(value, default))
        elif value != default:
            yield f"{key}: {json.dumps(value, ensure_ascii=False)}"
