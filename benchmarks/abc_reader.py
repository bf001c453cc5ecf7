"""Compare the notes that symseg reads from ABC with those that abc2midi plays.

Usage: python benchmarks/abc_reader.py [PATH...] [--every N] [--list]

It takes the ABC files of music21's corpus, and those in the paths. A tune is the same if every
note's pitch, start and end are. abc2midi gets each tune without what it would perform and symseg
leaves as written. A cause for a difference is accepted only if taking it out of abc2midi's copy
makes abc2midi play exactly the notes that symseg reads from the untouched tune.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path, PurePosixPath

import numpy as np
from symusic import Score

from symseg.core.errors import SymsegError
from symseg.core.text import decode
from symseg.corpora.essen import abc_folder
from symseg.formats.documents import find_documents, read_document

TOLERANCE = 0.02  # quarter notes; abc2midi rounds to ticks, and ends each note one tick early
PLAIN_PLAYING = "%%MIDI ratio 3 1\n%%MIDI chordattack 0\n"
KEPT_FIELD = re.compile(r"[KLMV]:|%%(?:MIDI (?:r?transpose|nobarlines)|propagate)")
FIELD = re.compile(r"%|[A-Za-z+]:(?![|:])|[NIw]:")
PERFORMED = [
    (r'\[?"[^"]*"|%.*|\[[PQr]:[^\]]*\]', ""),  # chord symbols, comments, parts and tempos
    (r"![^!\s|]+!|[.~H-Wh-w](?!:[^|:])", ""),  # ornaments and articulation
    # Repeat signs and endings, but not the colons of a tuplet or a field.
    (r"(?:\[?\|\]?|(?<!\(\d)(?<![KLMV]):(?!\d)\]?)+(?:\d[\d,-]*)?|\[\d[\d,-]*", "|"),
]
NOTE = r"[\^_=]*[A-Ga-gz][,']*"
LENGTH = r"\d*/*\d*"


def as_written(text):
    """The tune's fields that bear on notes, and its music without repeats and ornaments."""
    lines, in_body = [], False
    for line in re.split(r"\r\n?|\n", text[max(text.find("X:"), 0) :]):
        if KEPT_FIELD.match(line):
            lines.append(line)
            in_body |= line.startswith("K:")
        elif in_body and not FIELD.match(line):
            for pattern, plain in PERFORMED:
                line = re.sub(pattern, plain, line)
            lines.append(line)
    return "\n".join(line for line in lines if line.strip()) + "\n"


def events(starts, ends, pitches):
    """Starts and ends are sorted apart, since MIDI can't pair them up in a unison."""
    return np.array([sorted(zip(pitches, times, strict=True)) for times in (starts, ends)])


def played(text, folder):
    source, target = folder / "tune.abc", folder / "tune.mid"
    source.write_text(f"X:1\nT:t\n{PLAIN_PLAYING}{text}", encoding="utf-8")
    target.unlink(missing_ok=True)
    command = ["abc2midi", source, "-o", target, "-silent", "-NGRA"]
    subprocess.run(command, capture_output=True, check=False, timeout=60)
    tracks = Score(target, ttype="quarter").tracks if target.exists() else []
    notes = [note for track in tracks for note in track.notes]
    return events([n.start for n in notes], [n.end for n in notes], [n.pitch for n in notes])


def agree(ours, theirs):
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=TOLERANCE)


def in_music(repair):
    """Make a repair pass over the fields."""

    def repaired(text):
        parts = re.split(r"(?m)(^(?:[KLMV]:|%%).*\n)", text)
        return "".join(part if place % 2 else repair(part) for place, part in enumerate(parts))

    return repaired


def replacing(pattern, replacement):
    return in_music(lambda music: re.sub(pattern, replacement, music))


def scaled(length, ratio):
    above, slashes, below = re.fullmatch(r"(\d*)(/*)(\d*)", length).groups()
    length = ratio * Fraction(int(above or 1), int(below or 2 ** len(slashes)))
    return f"{length.numerator}/{length.denominator}"


def broken_rhythm_in_figures(music):
    owed = Fraction(1)

    def spelled(match):
        nonlocal owed
        note, length, between, signs = match.groups("")
        ratio, owed = owed, Fraction(1)
        if signs:
            short = Fraction(1, 2 ** len(signs))
            own, owed = (2 - short, short) if signs[0] == ">" else (short, 2 - short)
            ratio *= own
        if ratio == 1:
            return note + length + between
        if note.startswith("["):
            note = re.sub(rf"({NOTE})({LENGTH})", lambda m: m[1] + scaled(m[2], ratio), note)
            return note + length + between
        return note + scaled(length, ratio) + between

    music = re.sub(r"\{[^}]*\}", "", music)
    return re.sub(rf"({NOTE}|\[[^\]|]*\])({LENGTH})(?:([-() ]*)(>+|<+))?", spelled, music)


def ottava_as_octave(text):
    return text if "%%MIDI transpose" in text else text.replace("-8va", "octave=-1")


# In this order, since the later repairs need whole notes and chords.
CAUSES = {
    "a line is broken inside a note or a chord": replacing(
        r"\\?\n(?=[\d/<>]|[\w,'/^=]*\])|(?<=[\^_])\n", ""
    ),
    "mail has turned = into =3D": replacing("=3D", "="),
    "a chord stands between plus signs": replacing(r"\+([^+|\[\]]+)\+", r"[\1]"),
    "abc2midi drops the notes after a lone ! or +": replacing(r"[!+]", ""),
    "a grace note's accidental holds for a later note": replacing(
        r"(\{[^}]*?([\^_=]+)([A-Ga-g])[^}]*\}[^|]*?)(?<![\^_=])((?i:\3))", r"\1\2\4"
    ),
    "abc2midi ignores > between notes of unequal length": in_music(broken_rhythm_in_figures),
    "abc2midi counts 3/4 as compound in (5, (7 and (9": replacing(r"\(([579])(?!:)", r"(\1:2"),
    "a triplet of two notes runs into the next": replacing(
        rf"\(3(?=(?:{NOTE}{LENGTH} *){{2}}\(3)", "(3:2:2"
    ),
    "abc2midi ignores -8va": ottava_as_octave,
}
CUT_CHORDS = "abc2midi gives a chord's notes the length of the first"


def with_even_chords(reading):
    """Our notes as they would be if each chord's notes ended with its first."""
    piece, ends = reading.piece, {}
    for (_, last), end in zip(reading.places, piece.onset + piece.duration, strict=True):
        ends.setdefault(last, end)
    return events(piece.onset, [ends[last] for _, last in reading.places], piece.pitch)


def causes_of(reading, text, folder):
    """The fewest causes that account for a difference: none if there is none, else None."""
    piece = reading.piece
    ours = events(piece.onset, piece.onset + piece.duration, piece.pitch)

    def account_for_it(causes):
        repaired = text
        for cause in causes:
            repaired = CAUSES.get(cause, str)(repaired)
        expected = with_even_chords(reading) if CUT_CHORDS in causes else ours
        return agree(expected, played(repaired, folder))

    if account_for_it([]):
        return []
    needed = [*CAUSES, CUT_CHORDS]
    if not account_for_it(needed):
        return None
    for cause in needed:
        if account_for_it(fewer := [other for other in needed if other != cause]):
            needed = fewer
    return needed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", help="more files, folders or archives")
    parser.add_argument("--every", type=int, default=1, help="take every n-th tune")
    parser.add_argument("--list", action="store_true", help="name each tune that differs")
    args = parser.parse_args()
    paths = [*sorted(abc_folder().parent.glob("*/*.abc")), *args.paths]
    tunes = [document for document in find_documents(paths) if document.format == "abc"]
    outcomes, causes = defaultdict(Counter), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for tune in tunes[:: args.every]:
            counts = outcomes[PurePosixPath(tune.name).parent.name]
            try:
                reading = read_document(tune)
            except SymsegError as error:
                counts["refused"] += 1
                print(f"{tune.name}: refused: {error}")
                continue
            found = causes_of(reading, as_written(decode(tune.source.data)), Path(folder))
            counts["unexplained" if found is None else "explained" if found else "same"] += 1
            causes.update(found or [])
            if found is None or (found and args.list):
                print(f"{tune.name}: {'; '.join(found or ['unexplained'])}")
    for collection, counts in outcomes.items():
        print(f"{collection}: {counts.total()} tunes, {dict(counts)}")
    for cause, count in causes.most_common():
        print(f"{count:5}  {cause}")


if __name__ == "__main__":
    main()
