import json
from dataclasses import replace
from itertools import product

import mir_eval
import numpy as np
import pytest
from band import BARS, FORM, band_midi, band_piece, true_boundaries
from hypothesis import example, given
from hypothesis import strategies as st

import symseg
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen
from symseg.corpora.section_names import SONG_NAMES, read_label, read_labels
from symseg.evaluation.form_scoring import letter_counts, name_counts
from symseg.evaluation.metrics import by_piece
from symseg.formats.abc.reader import read_abc
from symseg.piece import Tempo
from symseg.sections.bars.form import BarMusic, form_letters
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.naming import Vocabulary, lacks_reprise, name_sections, succession
from symseg.sections.bars.sectioning import choose_lines
from symseg.sections.bars.similarity import bar_vectors
from symseg.segmentation import Segmentation

PIECE = band_piece()  # 96 seconds
STARTS = [0, *map(int, true_boundaries())]
REEL = "X:1\nM:4/4\nL:1/4\nK:D\n|:DFAF|GBdB|AFDF|E2A2|DFAF|GBdB|AGFE|D4:|"
REEL += "|:defd|c2ec|BcdB|A2FA|gfed|edcB|ABce|d4:|\n"


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("Verse 2:", "verse", "verse"),
        ("2nd verse", "verse", "verse"),
        ("[Refrain 1]", "chorus", "chorus"),
        ("CHORUS 2b", "chorus b", "chorus"),
        ("Pre-Chorus", "pre-chorus", "pre-chorus"),
        ("Prelude/Andante", "intro", "intro"),
        ("Sax solo verse", "solo", "instrumental"),
        ("Menuetto", "minuet", "minuet"),
        ("A2", "a", None),
        ("B'", "b", None),
        ("Section 3 (B')", "b", None),
        ('Subsection 3 ("Verse")', "verse", "verse"),
        ("B', chorus", "b", "chorus"),
        ("made by a fan", None, None),
        ("", None, None),
    ],
)
def test_what_a_marker_says(text, kind, name):
    assert read_label(text, known_only=True)[:2] == (kind, name)


def test_a_users_own_words_count_and_a_songs_coda_is_its_outro():
    assert read_label("Kopfsatz 2") == ("kopfsatz", None, "Kopfsatz")
    assert read_labels(["Verse", "Coda"])[1].name == "outro"
    assert read_labels(["Exposition", "Coda"])[1].name == "coda"


sections = st.lists(st.tuples(st.integers(1, 191), st.sampled_from("ABC")), max_size=9)


@given(sections, sections, st.floats(50, 190))
def test_letters_are_scored_as_by_mir_eval(ours, theirs, tempo):
    piece, sides, arguments = replace(PIECE, tempos=(Tempo(0.0, tempo),)), [], []
    for starts in (theirs, ours):
        quarters, labels = zip(*sorted(dict([(0, "A"), *starts]).items()), strict=True)
        sides.append(Segmentation(np.array(quarters[1:], float), labels=labels))
        times = piece.seconds_at(np.array([*quarters, piece.end])).round(6)
        arguments += [np.column_stack([times[:-1], times[1:]]), list(labels)]
    score = by_piece(np.array([letter_counts(piece, *sides[::-1])]))
    assert score[:3] == pytest.approx(100 * np.array(mir_eval.segment.pairwise(*arguments)))


def test_markers_score_letters_only_if_they_tell_a_form():
    quarters = np.array([32.0, 64])
    found = Segmentation(quarters, labels=("A", "B", "A'"))
    told = Segmentation(quarters, labels=("Verse 1", "Chorus", "Verse 2"))
    assert len(set(letter_counts(PIECE, found, told, from_markers=True))) == 1
    assert letter_counts(PIECE, found, replace(told, labels=(*"123",)), from_markers=True) is None


def test_names_are_scored_by_time_and_a_missing_one_is_a_miss():
    wanted = Segmentation(np.array([32.0, 64, 128]), labels=("", "Strophe 1", "Refrain", "Solo"))
    found = Segmentation(np.array([80.0, 128]), names=("verse", "chorus", None))
    assert name_counts(PIECE, found, wanted) == [160 + 240, 480, 800]


def test_a_piece_takes_names_of_one_family_and_no_guess():
    names = Vocabulary((("verse", "chorus"), ("trio",)))
    by_bar = np.array([[0, 0.9, 0.1, 0], [0, 0.1, 0.9, 0], [0, 0.2, 0.2, 0.6], [0.7, 0.3, 0, 0]])
    called, confidence = name_sections(by_bar, np.array([16, 16, 2, 2]), "ABCD", names)
    assert called == ("verse", "chorus", None, None)
    assert confidence[:2] == pytest.approx([0.9, 0.9])


@pytest.mark.parametrize(("share", "name"), [(0.95, "trio"), (0.7, None)])
def test_a_piece_that_is_only_rather_like_a_sonata_has_no_names(share, name):
    means, names = np.array([[1 - share, 0, share]] * 2), Vocabulary((("verse",), ("trio",)))
    assert name_sections(means, np.ones(2), "AB", names)[0] == (name, name)


def test_a_users_own_names_need_not_cover_the_piece():
    means, names = np.array([[0.1, 0.9], [0.9, 0.1]]), Vocabulary((("hook",),))
    assert name_sections(means, np.array([8, 4]), "AB", names)[0] == ("hook", None)


@given(st.integers(0, 100), st.integers(1, 4))
def test_a_names_confidence_weighs_every_order_of_names(seed, count):
    dice, family = np.random.default_rng(seed), ("verse", "chorus")
    means, lift = dice.dirichlet([1, 1], count), dice.uniform(0.1, 4, (3, 3))
    chances = np.zeros((count, 2))
    for order in map(np.array, product(range(2), repeat=count)):
        own = np.arange(count), order
        chances[own] += means[own].prod() * np.sqrt(lift[order[:-1] + 1, order[1:] + 1]).prod()
    names = Vocabulary((family,), tuple(map(tuple, lift)))
    called, confidence = name_sections(np.pad(means, ((0, 0), (1, 0))), np.ones(count), "", names)
    assert called == tuple(family[best] for best in chances.argmax(axis=1))
    assert confidence == pytest.approx(chances.max(axis=1) / chances.sum(axis=1), abs=1e-6)


def test_a_doubtful_name_follows_the_usual_order():
    by_turns = succession(np.array([[0, 0, 0], [0, 1, 30], [0, 30, 1]]))
    means = np.array([[0, 0.9, 0.1], [0, 0.6, 0.4], [0, 0.9, 0.1]])
    names = Vocabulary((("verse", "chorus"),), by_turns)
    assert name_sections(means, np.ones(3), "ABA", names)[0] == ("verse", "chorus", "verse")


@pytest.mark.parametrize(
    ("letters", "bars", "name"),
    [
        ("A B C A B' C", 4, "pre-chorus"),
        ("A A' C A A' C", 4, "verse"),
        ("A B C A D C", 4, "verse"),
        ("A B C A B C", 16, "verse"),
    ],
)
def test_a_pre_chorus_is_short_new_and_leads_to_the_chorus_again(letters, bars, name):
    names = Vocabulary((SONG_NAMES,))
    means = np.equal.outer(["verse", "verse", "chorus"] * 2, names.classes).astype(float)
    called, _ = name_sections(means, np.array([8, bars, 8] * 2), letters.split(), names)
    assert called == ("verse", name, "chorus") * 2


def test_a_lone_bar_needs_two_lines_that_are_no_rivals():
    probability = np.array([0, 0, 0.6, 0.9, 0, 0.42, 0.55, 0])
    assert choose_lines(probability).tolist() == [3, 6]
    assert choose_lines(probability, lone_bars=True).tolist() == [2, 3, 6]


@given(
    st.lists(st.sampled_from([0, 1e-12, 0.5, 1]), min_size=1), st.floats(-100, 100), st.booleans()
)
@example([0, 0, 0, 0.5, 0], 20, False)
def test_no_granularity_chooses_a_forbidden_line(chances, granularity, lone_bars):
    lines = choose_lines(np.array(chances), granularity, lone_bars=lone_bars)
    assert all(line > 0 and chances[line] > 0 for line in lines)


def test_a_song_has_names_and_a_reel_has_none(tmp_path):
    names = [segment.start.name for segment in symseg.find_sections(PIECE).segments]
    assert names[0] == names[2] != names[1] == names[3] and set(names[:4]) <= set(SONG_NAMES)
    (tmp_path / "reel.abc").write_text(REEL)
    reel = symseg.find_sections(tmp_path / "reel.abc")
    assert reel.form == "AABB" and not any(segment.start.name for segment in reel.segments)
    fine = symseg.find_sections(tmp_path / "reel.abc", fine=True)
    assert [boundary.bar for boundary in fine.boundaries] == [5, 9, 13]


def letters_with_last_section(change):
    is_last = PIECE.onset >= STARTS[-1]
    grid = bar_grid(change(is_last))
    return form_letters(BarMusic.of(grid, bar_vectors(grid)), BARS * np.arange(1, len(FORM)))


@pytest.mark.parametrize("semitones", [1, 2, 5, -3])
def test_a_new_key_makes_a_variant(semitones):
    def moved(is_last):
        return replace(PIECE, pitch=PIECE.pitch + semitones * (is_last & ~PIECE.is_drum))

    assert letters_with_last_section(moved) == (*"ABABC", "B'")


def test_a_new_arrangement_makes_a_variant():
    def for_one_player_an_octave_down(is_last):
        kept = ~(is_last & PIECE.is_drum)
        notes = {name: getattr(PIECE, name)[kept] for name in ("onset", "duration", "velocity")}
        return replace(
            PIECE,
            **notes,
            pitch=(PIECE.pitch - 12 * is_last)[kept],
            track=np.where(is_last, len(PIECE.tracks), PIECE.track)[kept],
            tracks=(*PIECE.tracks, symseg.piece.Track()),
        )

    assert letters_with_last_section(for_one_player_an_octave_down) == (*"ABABC", "B'")


def test_labels_follow_a_score_through_its_repeats():
    reading = read_abc(REEL)
    entry = Entry("reel", reading.piece, np.array([32.0]), reference_labels=("Tune", "Turn"))
    seen = as_seen(
        replace(entry, signs=reading.signs, playing_order=reading.playing_order), "sections"
    )
    played = np.array(seen.reference_labels)[np.searchsorted(seen.reference, [1, 33, 65, 97])]
    assert played.tolist() == ["Tune", "Tune", "Turn", "Turn"]


def test_a_users_own_names_are_learnt_and_scored(tmp_path):
    own = {"A": "Stollen", "B": "Refrain", "C": "Zwischenstück"}
    marks = [(at, f"{own[x]} {n}") for n, (at, x) in enumerate(zip(STARTS, FORM, strict=True))]
    (tmp_path / "songs").mkdir()
    for seed in range(3):
        (tmp_path / "songs" / f"{seed}.mid").write_bytes(band_midi(marks, seed=seed))
    (song := tmp_path / "new.mid").write_bytes(band_midi(marks, seed=9))
    model = symseg.train("sections", tmp_path / "songs", tmp_path / "mine.safetensors").model
    result = symseg.find_sections(song, model=model)
    assert [segment.start.name for segment in result.segments] == [own[x] for x in FORM]
    scores = symseg.evaluate("sections", song, model=model).scores
    assert {score.convention: score.f_score for score in scores} == dict.fromkeys(
        ("exact", "one_bar", "letters", "names"), 100
    )


def test_a_table_gives_both_letters_and_names(tmp_path):
    (song := tmp_path / "song.mid").write_bytes(band_midi())
    truth, theirs = tmp_path / "truth.csv", tmp_path / "theirs.jsonl"
    truth.write_text("source,quarter,label,name\nsong.mid,0,A,verse\nsong.mid,96,B,chorus\n")
    boundary = {"quarter": 96, "label": "A'", "name": "chorus"}
    line = {"source": "song.mid", "first_label": "A", "first_name": None, "boundaries": [boundary]}
    theirs.write_text(json.dumps(line))
    scores = symseg.evaluate("sections", song, labels=truth, predictions=theirs).scores
    assert [(s.convention, round(s.precision), round(s.recall)) for s in scores[2:]] == [
        ("letters", 50, 100),
        ("names", 100, 50),
    ]


@pytest.mark.parametrize(
    ("names", "returns", "lacks"),
    [
        (("exposition", "development", "recapitulation"), 4, False),
        (("exposition", "development", "recapitulation"), 2, True),
        (("exposition",) * 3, 4, True),
        (("minuet", "trio", "minuet"), 0, False),
    ],
)
def test_a_sonata_form_needs_some_of_its_exposition_to_return(names, returns, lacks):
    notes = np.eye(24, dtype=np.float32)
    notes[18 : 18 + returns] = notes[3 : 3 + returns]
    assert lacks_reprise(names, np.arange(0, 25, 8), notes) == lacks
