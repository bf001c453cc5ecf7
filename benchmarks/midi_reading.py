"""How many MIDI files each repair changes, why files are refused, and how long reading takes.

python benchmarks/midi_reading.py clean_midi.tar.gz
"""

import argparse
import time
from collections import Counter

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.sources import find_sources
from symseg.formats.midi.events import PROGRAM, read_events
from symseg.formats.midi.notes import NEVER, find_strikes
from symseg.formats.midi.reader import read_marked_midi


def repairs(data: bytes) -> list[str]:
    """The ways in which the file's notes differ from those that symusic reads."""
    events = read_events(data)
    strikes = find_strikes(events)
    channel = events.channel[strikes.row]
    rows = np.flatnonzero(events.is_strike | (events.kind == PROGRAM))
    rows = rows[np.lexsort((events.channel[rows], events.track[rows]))]
    place = np.column_stack([events.track, events.channel, events.tick])[rows]
    struck = np.flatnonzero(events.is_strike[rows])
    in_chord = (np.diff(struck) > 1) & ~np.diff(place[struck], axis=0).any(axis=1)
    found = {
        "a program change between the notes of a chord": in_chord.any(),
        "note-offs are missing": NEVER in strikes.release,
        "drums on another channel": np.any(strikes.is_drum & (channel != 9)),
        "pitched notes on channel 10": np.any(~strikes.is_drum & (channel == 9)),
    }
    return [name for name, applies in found.items() if applies]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    tally, seconds = Counter(), []
    for source in find_sources([parser.parse_args().archive]):
        start = time.process_time()
        try:
            piece = read_marked_midi(source.data).piece
        except SymsegError as error:
            print(f"{source.relative}: {error}")
            tally["refused"] += 1
            continue
        seconds.append(time.process_time() - start)
        tally.update(["read", *(repairs(source.data) or ["notes as symusic has them"])])
        tally["a program changes within a part"] += any(t.programs for t in piece.tracks)
        tally["a track's name isn't ASCII"] += not all(t.name.isascii() for t in piece.tracks)
    for name, count in tally.most_common():
        print(f"{count:6,} {name}")
    print(f"{1000 * np.median(seconds):.2f} ms for the median file")


if __name__ == "__main__":
    main()
