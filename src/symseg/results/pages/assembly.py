"""Join a template, its styles and its scripts into one file that loads nothing."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from string import Template

from symseg.core.markup import escaped

_SHARED_SCRIPTS = ("basics", "corrections", "labels_file")


def assemble(name: str, scripts: Sequence[str], title: str, data: object, **markup: str) -> bytes:
    body = Template(_read(f"{name}.html")).substitute(markup, title=escaped(title))
    page = Template(_read("frame.html")).substitute(
        title=escaped(title),
        style=_read("frame.css") + _read(f"{name}.css"),
        body=body,
        data=data_block("data", data),
        links=data_block("links", None),
        script="\n".join(_read(f"{script}.js") for script in (*_SHARED_SCRIPTS, *scripts)),
    )
    return page.encode()


def data_block(name: str, data: object) -> str:
    """Without "<", no text can end the block."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>'


@cache
def _read(name: str) -> str:
    return (files("symseg.results.pages") / "web" / name).read_text("utf-8")
