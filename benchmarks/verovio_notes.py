"""The written notes of a kern or MusicXML score as Verovio reads them, each with its place."""

import hashlib
import json
import re
import xml.etree.ElementTree as ET
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import NamedTuple

import verovio

from symseg.core.text import lines_of
from symseg.formats.musicxml.container import parse_xml

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_ALTERATIONS = {"s": 1, "ns": 1, "ss": 2, "x": 2, "ts": 3, "f": -1, "nf": -1, "ff": -2, "tf": -3}
_PLACE = re.compile(r"place-(\d+)|note-L(\d+)F(\d+)")


class VerovioNote(NamedTuple):
    place: int | tuple[int, int]  # as in a Reading
    bar_start: float
    onset: float
    pitch: int
    is_struck: bool  # no tie leads to it


class CachedVerovio:
    """Verovio is slow and can crash, so it runs in another process and its answers are kept."""

    def __init__(self, folder):
        self._folder = folder / verovio.toolkit().getVersion()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._pool = ProcessPoolExecutor(1)

    def notes(self, text, file_format):
        """None if Verovio can't read the score."""
        path = self._folder / f"{hashlib.sha256(text.encode()).hexdigest()}.json"
        if not path.exists():
            try:
                rows = self._pool.submit(_read, text, file_format).result()
            except BrokenExecutor:
                rows, self._pool = None, ProcessPoolExecutor(1)
            path.write_text(json.dumps(rows))
        rows = json.loads(path.read_text())
        return rows and [
            VerovioNote(tuple(place) if file_format == "kern" else place, *rest)
            for place, *rest in rows
        ]


def _plain_musicxml(text):
    """Verovio delays notes for grace notes and arpeggios, as a player would. Take those out."""
    root = parse_xml(text)
    for place, note in enumerate(root.iter("note")):
        note.set("id", f"place-{place}")
    for parent in list(root.iter()):
        parent[:] = [e for e in parent if "arpeggiate" not in e.tag and e.find("grace") is None]
    return ET.tostring(root, encoding="unicode")


def _plain_kern(text):
    def plain(token):
        return "." if "q" in token.lower() else token.replace(":", "") or "."

    def plain_line(line):
        tokens = line.split("\t")
        if line[:1] in "!*=":
            return line
        changed = [*map(plain, tokens)]
        is_spent = changed != tokens and not any(re.search(r"\d", token) for token in changed)
        return "!!" if is_spent else "\t".join(changed)  # lines keep their numbers

    return "\n".join(plain_line(line.rstrip("\r\n")) for line in lines_of(text))


def _read(text, file_format):
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    toolkit.setInputFrom("humdrum" if file_format == "kern" else "musicxml")
    if not toolkit.loadData(_plain_kern(text) if file_format == "kern" else _plain_musicxml(text)):
        return None
    times = {
        name: event["qstamp"]
        for event in toolkit.renderToTimemap({"includeMeasures": True})
        for name in [*event.get("on", ()), event.get("measureOn")]
    }
    root = ET.fromstring(toolkit.getMEI())
    tied = {tie.get("endid", "")[1:] for tie in root.iterfind(".//{*}tie")}
    notes, transpositions = [], {}
    for element in root.iter():
        tag, name = element.tag.partition("}")[2], element.get(_ID, "")
        if tag == "staffDef" and element.get("trans.semi"):
            transpositions[element.get("n")] = int(element.get("trans.semi"))
        elif tag == "measure":
            bar_start = times.get(name, 0)
        elif tag == "staff":
            transposition = transpositions.get(element.get("n"), 0)
        elif element.get("pname") and name in times and (found := _PLACE.match(name)):
            place = int(found[1]) if found[1] else (int(found[2]) - 1, int(found[3]) - 1)
            pitch = _written_pitch(element) + transposition
            notes.append((place, bar_start, times[name], pitch, name not in tied))
    return notes


def _written_pitch(note):
    signs = [e.get(name) for name in ("accid.ges", "accid") for e in note.iter() if e.get(name)]
    octave = int(note.get("oct.ges") or note.get("oct"))
    alteration = _ALTERATIONS.get(signs[0], 0) if signs else 0
    return 12 * (octave + 1) + "c d ef g a b".index(note.get("pname")) + alteration
