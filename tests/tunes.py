"""One tune in every format, written without symseg's own writers, and a way to run the command."""

import io
import random
import struct
import zipfile
from typing import NamedTuple

from symseg.cli.main import main
from symseg.core.sources import Source
from symseg.formats.documents import Document, read_document

# 3/4 in G major with a pickup. Each list is a phrase; 0 is a rest. Lengths are in quarter notes.
PHRASES = [
    [(62, 1), (67, 1), (67, 0.5), (69, 0.5), (71, 1), (69, 1), (66, 1),
     (62, 1), (67, 1), (69, 1), (71, 1), (74, 2)],
    [(74, 1), (76, 1.5), (74, 0.5), (72, 1), (71, 1), (69, 1), (67, 1),
     (69, 1), (71, 1), (67, 1), (69, 1), (0, 1)],
    [(62, 1), (67, 1), (67, 0.5), (69, 0.5), (71, 1), (69, 1), (66, 1),
     (62, 1), (67, 1), (69, 1), (71, 1), (76, 1), (0, 1)],
    [(76, 1), (74, 1.5), (72, 0.5), (71, 1), (72, 1), (71, 1), (69, 1),
     (71, 1), (69, 1), (66, 1), (67, 2)],
]  # fmt: skip
PHRASE_NOTES = [12, 23, 35]
AFTER_RESTS = [23, 35]
NAMES = {62: "D", 66: "F", 67: "G", 69: "A", 71: "B", 72: "c", 74: "d", 76: "e"}


class Event(NamedTuple):
    time: float
    pitch: int
    length: float
    opens: bool
    closes: bool
    ends_bar: bool


def events():
    time = 0
    for phrase in PHRASES:
        for index, (pitch, length) in enumerate(phrase):
            edges = index == 0, index == len(phrase) - 1
            yield Event(time, pitch, length, *edges, (time + length) % 3 == 1)
            time += length


NOTES = [(event.time, event.length, event.pitch) for event in events() if event.pitch]


def kern(title="Small waltz", marked=False):
    lines = [f"!!!OTL: {title}", "**kern", "*k[f#]", "*G:", "*M3/4"]
    for event in events():
        name = NAMES.get(event.pitch, "R")
        token = {0.5: "8", 1: "4", 1.5: "4.", 2: "2"}[event.length]
        token += (name.lower() if name.isupper() else 2 * name) + "#" * (name == "F")
        lines.append("{" * (marked and event.opens) + token + "}" * (marked and event.closes))
        lines += ["="] * event.ends_bar
    return "\n".join([*lines, "==", "*-", ""])


def abc(title="Small waltz", number=1):
    body = "".join(
        f"{NAMES.get(e.pitch, 'z')}{round(2 * e.length)}" + "|" * e.ends_bar + "\n" * e.closes
        for e in events()
    )
    return f"X:{number}\nT:{title}\nM:3/4\nL:1/8\nK:G\n{body}"


def xml_note(step, octave, duration, inside="", alter=0):
    pitch = f"<pitch><step>{step}</step><alter>{alter}</alter><octave>{octave}</octave></pitch>"
    return f"<note>{pitch if step else '<rest/>'}<duration>{duration}</duration>{inside}</note>"


def xml_score(*parts, title="Small waltz"):
    """Each part is its name and the content of its measures."""
    listed = "".join(
        f'<score-part id="P{n}"><part-name>{name}</part-name></score-part>'
        for n, (name, _) in enumerate(parts)
    )
    music = "".join(
        f'<part id="P{n}">' + "".join(f"<measure>{bar}</measure>\n" for bar in bars) + "</part>"
        for n, (_, bars) in enumerate(parts)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!-- typed in -->\n<score-partwise version="4.0">'
        f"<movement-title>{title}</movement-title><part-list>{listed}</part-list>{music}"
        "</score-partwise>\n"
    )


def musicxml(title="Small waltz"):
    bars = [
        "<attributes><divisions>2</divisions><key><fifths>1</fifths></key>"
        "<time><beats>3</beats><beat-type>4</beat-type></time></attributes>"
    ]
    for event in events():
        name = NAMES.get(event.pitch, "")
        lyric = "<lyric><text>la</text></lyric>" * bool(name)
        octave, duration = 4 + name.islower(), round(2 * event.length)
        bars[-1] += xml_note(name.upper(), octave, duration, lyric, alter=int(name == "F"))
        bars += [""] * event.ends_bar
    return xml_score(("Voice", bars), title=title)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def mxl(score):
    container = '<container><rootfiles><rootfile full-path="a/s.xml"/></rootfiles></container>'
    return zipped({"META-INF/container.xml": container, "cover.png": "pixels", "a/s.xml": score})


def meta(kind, payload):
    return bytes([0xFF, kind, len(payload)]) + payload


def midi_track(notes, extra=(), channel=0):
    """`notes` are (onset, length, pitch) and `extra` (time, message), in quarter notes."""
    timed = [(time, 0, message) for time, message in extra]
    for onset, length, pitch in notes:
        timed.append((onset, 2, bytes([0x90 | channel, pitch, 80])))
        timed.append((onset + length, 1, bytes([0x80 | channel, pitch, 0])))
    body, reached = b"", 0
    for tick, _, message in sorted((round(480 * time), *rest) for time, *rest in timed):
        delta, reached = tick - reached, tick
        body += bytes([delta >> 14 | 0x80, delta >> 7 & 0x7F | 0x80, delta & 0x7F]) + message
    body += b"\0" + meta(0x2F, b"")
    return struct.pack(">4sI", b"MTrk", len(body)) + body


def midi_file(*tracks, file_format=1):
    return struct.pack(">4sIHHH", b"MThd", 6, file_format, len(tracks), 480) + b"".join(tracks)


def meter(numerator):
    return meta(0x58, bytes([numerator, 2, 24, 8]))


def midi(pickup="silence", played=None, extra=(), more_tracks=()):
    """The pickup follows a `silence`, has a `meter` of its own, or is `hidden` at time 0."""
    notes = [(time + 2 * (pickup == "silence"), length, pitch) for time, length, pitch in NOTES]
    if played is not None:
        hand = random.Random(played)
        notes = [
            (max(time + hand.uniform(-0.03, 0.03), 0), length * hand.uniform(0.8, 0.95), pitch)
            for time, length, pitch in notes
        ]
    meters = [(0, meter(1)), (1, meter(3))] if pickup == "meter" else [(0, meter(3))]
    track = midi_track(notes, [*meters, (0, meta(0x59, b"\1\0")), *extra])
    return midi_file(track, *more_tracks)


def every_format():
    texts = {"t.krn": kern(), "t.abc": abc(), "t.musicxml": musicxml()}
    files = {name: text.encode() for name, text in texts.items()}
    return files | {"t.mxl": mxl(musicxml()), "t.mid": midi()}


def document(name, content):
    return Document(Source(name, name, content.encode() if isinstance(content, str) else content))


def read(name, content):
    return read_document(document(name, content))


def notes_of(piece):
    rows = zip(piece.onset.round(4), piece.duration.round(4), piece.pitch, strict=True)
    return [(float(onset), float(length), int(pitch)) for onset, length, pitch in rows]


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


class Run(NamedTuple):
    code: int
    out: str
    err: str


def run(capfd, *words):
    code = main([str(word) for word in words])
    return Run(code, *capfd.readouterr())
