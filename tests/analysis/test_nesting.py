"""The levels of an analysis agree with each other."""

import numpy as np
import pytest
from band import band_score
from hypothesis import given
from hypothesis import strategies as st
from layers import phrases_at, sections_at, waltz
from tunes import every_format, kern, put

import symseg
from symseg.formats.abc import format as abc_format
from symseg.formats.abc.reader import read_abc
from symseg.prepare import tasks

HEAD = "X:1\nM:4/4\nL:1/4\nK:C\n"


def line(body):
    return read_abc(f"{HEAD}{body}\n").piece


def spans(analysis):
    return [
        (phrase.start.quarter, phrase.end_quarter, phrase.parent) for phrase in analysis.phrases
    ]


@pytest.mark.parametrize("name", ["t.krn", "t.abc", "t.musicxml"])
def test_a_phrase_with_an_upbeat_belongs_to_the_section_that_it_leads_into(tmp_path, name):
    analysis = symseg.analyze(put(tmp_path, every_format()) / name, **waltz())
    assert analysis.form == "AB" and not analysis.missing
    assert spans(analysis) == [(0, 12, 1), (12, 24, 1), (24, 36, 2), (36, 48, 2)]
    assert [segment.parent for segment in analysis.subsections] == [1, 1, 2, 2]
    upbeat = analysis.note_table().iloc[23]
    assert (upbeat.quarter, upbeat.section, upbeat.subsection, upbeat.phrase) == (24, 2, 3, 3)


def test_a_phrase_that_runs_on_is_cut_at_the_pause_before_the_upbeat():
    tune = line("CDEF|GABc|cBAG|E3G|cBAG|FEDC|DEFG|C4|")
    analysis = symseg.analyze(tune, section_method=sections_at([16]), phrase_method=phrases_at([4]))
    assert spans(analysis) == [(0, 4, 1), (4, 15, 1), (15, 32, 2)]
    assert [phrase.start.confidence for phrase in analysis.phrases] == [None, 0.9, None]


def test_the_cut_spares_a_word(tmp_path):
    words = "w:a b c d e f g h i j k l good-bye and so we go a-long the road to-day my own dear"
    put(tmp_path, {"t.abc": f"{HEAD}CDEF|GABc|cBAG|E3G|cBAG|FEDC|DEFG|C4|\n{words}\n"})
    methods = {"section_method": sections_at([16]), "phrase_method": phrases_at([])}
    first, second = symseg.analyze(tmp_path / "t.abc", **methods).phrases
    assert "goodbye" in f"{first.words} | {second.words}" and second.parent == 2


def test_a_close_on_the_downbeat_stays_with_its_phrase_and_an_interlude_has_none():
    tune = line("CDEF|GABc|cBAG|FEDB,|C2z2|z4|z4|z3G|cBAG|C4|")
    methods = {"section_method": sections_at([16, 32]), "phrase_method": phrases_at([17])}
    analysis = symseg.analyze(tune, **methods)
    assert spans(analysis) == [(0, 16, 1), (31, 40, 3)]
    assert analysis.phrases[0].last_note_end_quarter == 18
    assert [len(own["phrases"]) for own in analysis.to_dict()["sections"]] == [1, 0, 1]
    assert analysis.note_table().section.tolist() == [1] * 17 + [3] * 6


BARS = st.lists(st.sampled_from(["CDEF", "G2AB", "c4", "z4", "E2zD", "z3G", "C2z2"]), min_size=3)


@given(BARS, st.sets(st.integers(1, 12)), st.sets(st.integers(1, 12)), st.sets(st.integers(1, 30)))
def test_no_phrase_straddles_and_every_note_is_in_one_branch(bars, lines, finer, notes):
    tune = line("|".join(["CDEF", *bars[:11], "C4"]) + "|")
    quarters, fine = ([4 * at for at in sorted(own) if 4 * at < tune.end] for own in (lines, finer))
    starts = [note for note in sorted(notes) if note < len(tune)]
    methods = sections_at(quarters, fine=fine), phrases_at(starts)
    analysis = symseg.analyze(tune, section_method=methods[0], phrase_method=methods[1])
    assert [section.start.quarter for section in analysis.sections[1:]] == quarters
    assert set(starts) <= {phrase.start.note for phrase in analysis.phrases}
    for phrase in analysis.phrases:
        section = analysis.sections[phrase.parent - 1]
        assert section.start.quarter - 4 <= phrase.start.quarter < phrase.end_quarter
        assert phrase.end_quarter <= section.end_quarter
        assert section.start.quarter <= tune.onset[phrase.last_note] < section.end_quarter + 2
    for note in analysis.note_table().itertuples():
        assert analysis.phrases[note.phrase - 1].parent == note.section
        assert analysis.subsections[note.subsection - 1].parent == note.section


def test_the_default_levels_are_those_of_the_other_calls():
    score = band_score("ABAB")
    analysis = symseg.analyze(score)
    assert list(analysis.levels) == ["sections", "subsections", "phrases"]
    assert analysis.sections == symseg.find_sections(score).segments
    fine = symseg.find_sections(score, fine=True)
    assert analysis.levels["subsections"].boundaries == fine.boundaries
    assert set(symseg.find_phrases(score).boundaries) <= set(analysis.levels["phrases"].boundaries)


def test_a_piece_is_read_regridded_and_unfolded_once(tmp_path, monkeypatch):
    calls = []

    def count(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: calls.append(name) or function(*given))

    for module, name in ((abc_format, "read"), (tasks, "regrid"), (tasks, "unfold")):
        count(module, name)
    put(tmp_path, {"t.abc": f"{HEAD}|:CDEF|GABc|cBAG|C4:||:cdef|gfed|cBAG|c4:|\n"})
    assert len(symseg.analyze(tmp_path / "t.abc").levels) == 3
    assert calls == ["read", "regrid", "unfold"]


def test_drums_alone_get_sections_and_the_reason_for_having_no_phrases():
    score = band_score("AB")
    score.tracks = [track for track in score.tracks if track.is_drum]
    analysis = symseg.analyze(score)
    assert list(analysis.levels) == ["sections", "subsections"] and "pitched" in str(
        analysis.missing
    )
    assert all(section["phrases"] == [] for section in analysis.to_dict()["sections"])
    notes = analysis.note_table()
    assert notes.phrase.isna().all() and notes.section.notna().all()


def test_a_chant_without_bars_gets_every_level():
    chant = read_abc("X:1\nM:none\nL:1/4\nK:C\n" + "DFGAGA2z AcAGFG2z FGFED2z " * 3 + "\n").piece
    analysis = symseg.analyze(chant)
    assert len(analysis.levels) == 3 and len(analysis.phrases) > 3


def test_a_piece_that_is_too_long_for_sections_keeps_its_phrases(monkeypatch):
    monkeypatch.setattr("symseg.sections.bars.sectioning.MAX_BARS", 2)
    analysis = symseg.analyze(line("CDEF|G4|cBAG|C4|"), phrase_method=phrases_at([5]))
    record = analysis.to_dict()
    assert list(analysis.levels) == ["phrases"] and "bars" in record["missing"]["sections"]
    assert record["sections"] == [] and [own["quarter"] for own in record["phrases"]] == [0, 8]


def test_a_method_without_a_fine_level_gives_no_subsections():
    analysis = symseg.analyze(band_score("AB"), section_method="eight_bars")
    assert list(analysis.missing) == ["subsections"] and analysis.subsections == ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"track": "oboe"}, "t.krn: .*oboe"),
        ({"phrase_method": lambda _: [np.nan]}, "list of times"),
        ({"section_method": lambda _: [np.nan]}, "list of times"),
    ],
)
def test_a_users_mistake_is_not_passed_off_as_a_missing_level(tmp_path, options, cause):
    with pytest.raises(symseg.SymsegError, match=cause):
        symseg.analyze(put(tmp_path, {"t.krn": kern()}) / "t.krn", **options)
