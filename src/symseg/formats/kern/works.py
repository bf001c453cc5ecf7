"""Where one work ends and the next begins, in a Humdrum file that holds several."""

import re
from itertools import pairwise

# Files that were joined may lack their last line break, and keep their byte order marks.
_START = r"(?:(?<![^\r\n])|(?<=\*-))\ufeff?"
_OPENING = re.compile(_START + r" *\*\*")
_RECORD = re.compile(_START + r"!!!(!SEGMENT|\w+)")


def split_segments(text: str) -> list[str]:
    """The works of a file, each with its own reference records. Joined, they are the text."""
    if text.count("**") < 2:
        return [text]
    openings = [match.start() for match in _OPENING.finditer(text)]
    has_trailer = bool(_RECORD.search(text, max(text.rfind("*-"), 0)))
    cuts = [0]
    for opening, following in pairwise(openings):
        header = {"!SEGMENT", *_RECORD.findall(text, cuts[-1], opening)}
        closing = text.rfind("*-", opening, following)
        between = list(_RECORD.finditer(text, closing, following)) if closing > 0 else []
        # A record may stand before or after its work. One that this work has had opens the next.
        heads = [record for record in between if record[1] == "!SEGMENT"] or [
            record for record in between if record[1] in header or not has_trailer
        ]
        cuts.append(heads[0].start() if heads else following)
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]
