"""A result's title and caption, from its file in rules/captions/."""

import re
from pathlib import Path
from typing import NamedTuple

_TITLED = re.compile(r"(.+)\n={3,}\n+((?s:.*))")
_NUMBER = re.compile(r"(Table|Figure) [\d.]+ ")


class Caption(NamedTuple):
    title: str
    text: str  # paragraphs, with ``literals`` as their only markup

    @classmethod
    def read(cls, file: Path) -> "Caption":
        text = file.read_text("utf-8")
        if titled := _TITLED.match(text):
            return cls(*titled.groups())
        return cls(file.stem.replace("_", " ").capitalize(), text)

    @property
    def number(self) -> str:
        """Such as "Table 4. ", where the result is one of the paper's or the thesis's."""
        return numbered[0] if (numbered := _NUMBER.match(self.title)) else ""

    @property
    def paragraphs(self) -> list[str]:
        return [" ".join(paragraph.split()) for paragraph in self.text.strip().split("\n\n")]


class Exhibit(NamedTuple):
    """A result in its place in the report."""

    path: Path
    chapter: str
    caption: Caption
