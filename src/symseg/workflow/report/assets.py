"""The style sheets and scripts that lie beside this module."""

from pathlib import Path


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
