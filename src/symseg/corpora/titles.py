"""The family of a tune that is known only by its title."""

import re

_KIND_OF_DANCE = re.compile(r"\s--.*")  # as in "Acacia -- Reel"
_FILLERS = ("the", "a", "an")


def title_family(title: str) -> str:
    """The same for "The Blackbird", "BLACKBIRD, THE." and "Black-bird -- Hornpipe"."""
    words = re.findall(r"[\w']+", _KIND_OF_DANCE.sub("", title).casefold())
    return "".join(word for word in words if word not in _FILLERS).replace("'", "")
