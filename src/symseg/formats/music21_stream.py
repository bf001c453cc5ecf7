"""A score that music21 has read or built. Each part is a track, at sounding pitch."""

from typing import Any

from symseg.core.errors import UnreadableError
from symseg.formats.form import WrittenForm
from symseg.formats.lyrics import Syllable, with_hyphens
from symseg.formats.reading import Reading, ReadingBuilder
from symseg.formats.signs import MOST_PASSES, Sign, repeat_end
from symseg.piece import Key, Track


def read_stream(score: Any) -> Reading:
    if "Opus" in score.classes:
        raise UnreadableError("an Opus holds several pieces; pass one of its scores")
    parts = list(score.getElementsByClass("Part")) or [score]
    reading = ReadingBuilder()
    reading.title = (score.metadata and score.metadata.bestTitle) or ""
    for part in parts:
        sounding = part.toSoundingPitch() if part.atSoundingPitch is False else part
        track = reading.add_track(Track(getattr(part, "partName", None) or ""))
        for element in sounding.flatten():
            _read_element(reading, track, element)
        for measure in part.getElementsByClass("Measure"):
            _read_signs(reading.form, measure, float(measure.getOffsetBySite(part)))
    measures = {m: float(m.offset) for m in parts[0].getElementsByClass("Measure")}
    for time in measures.values():
        reading.bar_line(time)
    if any(measure.number for measure in measures):
        reading.form.bar_numbers = {
            t: m.number for m, t in measures.items() if m.numberSuffix != "X"
        }
    for bracket in score.recurse().getElementsByClass("RepeatBracket"):
        if bracket.getFirst() in measures:
            numbers = tuple(n for n in bracket.numberRange if 0 < n <= MOST_PASSES)
            reading.form.add([Sign(measures[bracket.getFirst()], "ending", numbers)])
    return reading.finish()


def _read_signs(form: WrittenForm, measure: Any, start: float) -> None:
    for element in measure.getElementsByClass(("Barline", "RepeatExpression", "TextExpression")):
        time, kinds = start + float(element.offset), element.classSet
        if "Repeat" in kinds and element.direction == "start":
            form.sign(time, "repeat start")
        elif "Repeat" in kinds:
            form.add([repeat_end(time, element.times)])
        elif "Barline" not in kinds:
            text = element.content if "TextExpression" in kinds else element.getText()
            form.words(time, text or "", opens_bar=time == start)
        elif element.type in ("double", "final", "heavy-light", "heavy-heavy"):
            form.sign(time, "double bar")
            if element.type == "final":
                form.direction(time, "final bar")


def _read_element(reading: ReadingBuilder, track: int, element: Any) -> None:
    time, duration = float(element.offset), float(element.quarterLength)
    kinds = element.classSet
    if "SenzaMisuraTimeSignature" in kinds:
        reading.meter(time, "")
    elif "TimeSignature" in kinds:
        reading.meter(time, f"{element.numerator}/{element.denominator}")
    elif "MetronomeMark" in kinds:
        reading.tempo(time, element.getQuarterBPM() or 0)
    elif "Key" in kinds:
        minor = element.mode not in ("major", "ionian", "lydian", "mixolydian")
        reading.key = reading.key or Key(element.tonic.pitchClass, minor)
    elif "KeySignature" in kinds and reading.sharps is None:
        reading.sharps = element.sharps
    elif "GeneralNote" in kinds and "Harmony" not in kinds and duration:
        reading.rest(time, duration)
        for verse, lyric in enumerate(element.lyrics, 1):
            parts = lyric.components or [lyric]
            text = with_hyphens(lyric.text or "", parts[0].syllabic, parts[-1].syllabic)
            reading.syllables.append(Syllable(time, text, True, track, lyric.number or verse))
        notes = element.notes if element.isChord else [element] if element.isNote else []
        for note in notes:
            tie = note.tie and note.tie.type
            ends_tie = tie in ("stop", "continue")
            index = reading.note(track, time, duration, note.pitch.midi, None, ends_tie)
            if tie in ("start", "continue"):
                reading.tie(index)
