"""Lyrics: how they are read, how they keep phrases out of words, and how they reach the tables."""

import csv
import io
import json
import pickle

import music21
import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from symusic import Score
from tunes import document, meta, midi_file, midi_track, put, read, run, xml_note, xml_score

from symseg.core.steps import finished
from symseg.formats.lyrics import as_text
from symseg.prepare.music import from_document, from_object
from symseg.results.result import segment_music
from symseg.segmentation import Segmentation

# A quarter note for each; "_" is a melisma.
SUNG = ["Far", "o-", "ver", "the", "mead-", "ow,", "_", "slow-", "ly", "falls", "the", "rain"]
TEXTS = ["Far over the meadow,", "slowly falls the rain"]
STEPS = "CDEFGABAGFED"


def abc(*verses, music=None):
    music = music or " ".join(STEPS) + "|"
    return f"X:1\nL:1/4\nK:C\n{music}\n" + "".join(f"w: {verse}\n" for verse in verses)


def kern():
    rows = [
        f"4{step.lower()}\t{text.replace('_', '|')}" for step, text in zip(STEPS, SUNG, strict=True)
    ]
    return "\n".join(["**kern\t**silbe", *rows, "*-\t*-"])


def musicxml():
    notes = "<attributes><divisions>1</divisions></attributes>"
    for step, before, text in zip(STEPS, ["", *SUNG], SUNG, strict=False):
        place = "begin" if "-" in text else "end" if "-" in before else "single"
        lyric = f"<lyric><syllabic>{place}</syllabic><text>{text.strip('-')}</text></lyric>"
        notes += xml_note(step, 4, 1, lyric * (text != "_"))
    return xml_score(("", [notes]))


def midi(
    spell=lambda text: text[:-1] if "-" in text else f"{text} ", kind=5, early=0.0, words=SUNG
):
    events = [
        (4 + n - early, meta(kind, spell(t).encode())) for n, t in enumerate(words) if t != "_"
    ]
    notes = [(4 + n, 0.9, 60 + n % 5) for n in range(len(words))]
    return midi_file(midi_track(notes, [(0, meta(1, b"@TA title")), *events]))


def phrases(name, content, notes, unfold=False, track=None):
    """As if the method had started phrases at these notes."""
    music = from_document(document(name, content))
    music = (music.unfolded() if unfold else music).for_task("phrases", track)
    return finished(
        segment_music(music, "phrases", lambda lines: [Segmentation(lines[0].onset[notes])])
    )


def words_of(result):
    return [segment.words for segment in result.segments]


FILES = {
    "t.abc": abc(" ".join(SUNG)),
    "t.krn": kern(),
    "t.musicxml": musicxml(),
    "spaces.mid": midi(),
    "hyphens.mid": midi(str),
    "both.mid": midi(lambda text: f"{text} "),
    "early.mid": midi(early=0.25),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("note", [5, 6, 7, 8])
def test_a_start_in_a_word_or_a_melisma_moves_to_the_comma(name, note):
    result = phrases(name, FILES[name], [note])
    assert ([start.note for start in result.boundaries], words_of(result)) == ([7], TEXTS)


def test_a_start_between_words_stays_and_one_beside_another_is_dropped():
    assert [b.note for b in phrases("t.krn", kern(), [2, 4, 6, 9]).boundaries] == [4, 9]


def test_karaoke_text_is_sung_and_remarks_are_not():
    words = ["/Far", " o", "ver", " the", " mead", "ow,", "_", "\\slow", "ly", " falls"] * 2
    assert as_text(read("t.kar", midi(str, 1, words=words)).lyrics()).startswith(
        "Far over the meadow, slowly falls Far"
    )
    assert not read("t.mid", midi(kind=1)).lyrics()


@pytest.mark.parametrize(
    ("syllables", "texts"),
    [
        (["la", "le", "li", "lo"] * 2, ["la le li", "lo la le li lo"]),
        (["春の ", "小", "川", "は ", "さ", "ら", "さ", "ら "], ["春の小川", "はさらさら"]),
    ],
)
def test_where_no_word_ends_are_marked_every_syllable_may_start_a_phrase(syllables, texts):
    assert words_of(phrases("t.mid", midi(str, words=syllables), [3])) == texts


def test_abc_words_follow_skips_bar_lines_ties_and_continued_lines():
    tune = abc("a~b * c\\-d | e - f \\", "g", music="CDEF|z G-G A|\\\n[ce] d|")
    found = [(word.quarter, word.text, word.starts_word) for word in read("t.abc", tune).lyrics()]
    assert found == [
        (0, "a b", True),
        (2, "c\u2010d", True),
        (5, "e", True),
        (7, "f", False),
        (8, "g", True),
    ]


def test_abc_words_go_under_their_own_voice_and_line():
    tune = "X:1\nL:1/4\nK:C\nV:1\ncdef|\ngabc|\nw:one two three four\nV:2\nC4|\nw:low\nC4|\n"
    found = [(word.quarter, word.track) for word in read("t.abc", tune).lyrics()]
    assert found == [(0, 1), (4, 0), (5, 0), (6, 0), (7, 0)]


STROPHIC = abc("first verse here, tra la la la", "sec-ond one,", music="|:C D E z|F G A B:|")


def test_verses_stand_side_by_side_and_are_sung_in_turn_when_unfolded():
    folded = phrases("t.abc", STROPHIC, [3, 7, 10])
    assert words_of(folded) == ["first verse here, / second one,", "tra la la la"]
    unfolded = phrases("t.abc", STROPHIC, [3, 7, 10], unfold=True)
    assert words_of(unfolded) == [
        "first verse here,",
        "tra la la la",
        "second one,",
        "tra la la la",
    ]


def test_another_track_gets_the_words_but_keeps_its_phrases():
    tune = abc(" ".join(SUNG), music=f"V:1\n{STEPS}|") + "V:2\n" + "C,/" * 24 + "|\n"
    result = phrases("t.abc", tune, [10], track=2)
    assert words_of(result) == ["Far over the mead", "ow, slowly falls the rain"]


def test_scores_of_music21_and_symusic_bring_their_words():
    def at_five(lines):
        return [Segmentation(line.onset[[5]]) for line in lines]

    stream = music21.converter.parse(musicxml(), format="musicxml")
    for score in (stream, Score.from_midi(midi())):
        music = from_object(score).for_task("phrases")
        assert words_of(finished(segment_music(music, "phrases", at_five))) == TEXTS


def test_a_result_with_lyrics_can_go_to_another_process():
    for name in ("t.abc", "spaces.mid"):
        assert words_of(pickle.loads(pickle.dumps(phrases(name, FILES[name], [7])))) == TEXTS


WORDS = st.lists(st.tuples(st.integers(1, 3), st.integers(0, 2)), min_size=2, max_size=20)


@given(words=WORDS, data=st.data())
def test_no_phrase_starts_in_a_word_and_no_word_is_lost(words, data):
    texts = [("-".join(["la"] * syllables) + " _" * held) for syllables, held in words]
    starts = np.cumsum([sum(word) for word in words]).tolist()
    tune = abc(" ".join(texts), music="C" * starts[-1] + "|")
    notes = sorted(data.draw(st.sets(st.integers(1, starts[-1] - 1), min_size=1)))
    result = phrases("t.abc", tune, notes)
    found = [start.note for start in result.boundaries]
    assert set(notes) & set(starts) <= set(found) <= set(starts[:-1])
    assert " ".join(words_of(result)).split() == ["la" * syllables for syllables, _ in words]


def test_words_stay_text_in_every_output(capfd, tmp_path, monkeypatch):
    text = '=1+1,"x" </i><script>'
    monkeypatch.chdir(put(tmp_path, {"t.abc": abc(text)}))
    for name in ("o.csv", "o.parquet", "o.jsonl", "o.html", "o.jams"):
        assert run(capfd, "phrases", "t.abc", "--method", "rests", "-o", name).code == 0
    written = {path.suffix: path.read_bytes() for path in tmp_path.glob("o.*")}
    assert next(csv.DictReader(io.StringIO(written[".csv"].decode())))["words"] == f"'{text}"
    assert pq.read_table("o.parquet")["words"].to_pylist() == [text]
    assert json.loads(written[".jsonl"])["phrases"][0]["words"] == text
    assert json.loads(written[".jams"])["annotations"][-1]["data"][0]["value"] == text
    assert b"&lt;/i&gt;&lt;script&gt;" in written[".html"] and b"</i>" not in written[".html"]
    assert text in run(capfd, "phrases", "t.abc").out
