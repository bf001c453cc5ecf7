"""How many pieces of each collection are judged to be textures, and not lines.

    python benchmarks/styles.py FILE_FOLDER_OR_ARCHIVE... [--every 10]

It counts each a second time with its track names and lyrics hidden.
"""

import argparse
from itertools import islice

from symseg.core.choices import TEXTURE
from symseg.core.errors import SymsegError
from symseg.corpora.anonymous import without_names
from symseg.formats.documents import find_documents
from symseg.prepare.melody.style import Style
from symseg.prepare.music import from_document
from symseg.prepare.tasks import view_for
from symseg.prepare.view import FILE_GRID


def styles(path, every):
    for document in islice(find_documents([path], quiet=True), 0, None, every):
        try:
            music = from_document(document)
            plain = music.for_task("phrases", Style.JUDGED, FILE_GRID).view
            bare = without_names(music.piece)
            hidden = view_for("phrases", bare, Style.JUDGED, plain.played, FILE_GRID)
        except SymsegError:
            continue
        yield plain.style == TEXTURE, hidden.style == TEXTURE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take one piece in so many")
    args = parser.parse_args()
    for path in args.paths:
        found = list(styles(path, args.every))
        plain, hidden = map(sum, zip(*found, strict=True))
        print(f"{path}: {plain} textures in {len(found)} pieces; {hidden} without names and lyrics")


if __name__ == "__main__":
    main()
