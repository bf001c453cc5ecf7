"""The pop and jazz corpora, each from a small archive in its original's layout."""

import numpy as np
import pandas as pd
import pytest
import rdata
import symusic
from folk_songs import github_archives
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.corpora.archives import verify
from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.entry import LeftOut, split_of
from symseg.corpora.r_tables import parse_rda
from symseg.formats.midi.lyrics import find_syllables
from symseg.formats.midi.texts import TimedText
from symseg.piece import Key, Meter, Track


@pytest.fixture
def read(tmp_path):
    def read_corpus(corpus, task, **archives):
        request = Request(task, github_archives(tmp_path, archives))
        return {entry.id: entry for entry in load_corpus(corpus).read(request)}

    return read_corpus


def midi(tracks, lyrics=(), tempo=120):
    """Each track is a name and its notes, as quarter note and pitch."""
    score = symusic.Score(480)
    score.tempos.append(symusic.Tempo(0, tempo))
    for name, notes in tracks.items():
        track = symusic.Track(name)
        for quarter, pitch in notes:
            track.notes.append(symusic.Note(round(480 * quarter), 240, pitch, 80))
        score.tracks.append(track)
    for quarter, text in lyrics:
        score.tracks[0].lyrics.append(symusic.TextMeta(round(480 * quarter), text))
    return score.dumps_midi()


def outcomes(entries):
    return {name: one.outcome for name, one in entries.items() if isinstance(one, LeftOut)}


SUNG = [4 + 8 * line + syllable for line in range(4) for syllable in range(5)]


def karaoke(late=0.1, ending="\r", pitch=72):
    tracks = {
        "Drone": [(step / 2, 40) for step in range(80)],
        "Vocal": [(quarter, pitch + step) for quarter in SUNG for step in (0, -4)],
    }
    return midi(tracks, [(q + late, "la" + ending * (q % 8 == 0)) for q in SUNG])


def test_lyric_lines_start_at_notes_of_the_sung_track(read):
    files = {
        "Band/The Café (live).2.mid": karaoke(),
        "Band/Copy.mid": karaoke(),
        "Other/cafe.mid": karaoke(pitch=70),
        "Band/Prose.mid": karaoke(ending=" "),
        "Band/Spoken.mid": karaoke(late=0.25),
        "Band/Broken.mid": b"MThd",
    }
    entries = read("lakh_lines", "phrases", clean_midi=files)
    assert outcomes(entries) == {
        "Band/Copy.mid": "duplicate",
        "Band/Prose.mid": "no lyric lines",
        "Band/Spoken.mid": "no sung track",
        "Band/Broken.mid": "unreadable",
    }
    song = entries["Band/The Café (live).2.mid"]
    assert song.reference.tolist() == [12, 20, 28]
    assert set(song.piece.pitch[song.piece.track == song.melody_track]) == {68, 72}
    assert song.played
    assert not any(track.name for track in song.piece.tracks)
    assert song.split == entries["Other/cafe.mid"].split == split_of("cafe")
    whole = read("lakh_files", "phrases", clean_midi=files)["Band/The Café (live).2.mid"]
    assert (whole.melody_track, whole.reference.tolist()) == (None, [12, 20, 28])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 4), st.sampled_from("\r\n/\\"), st.integers(0, 2))))
def test_a_line_break_counts_before_between_or_after_syllables(lines):
    texts, starts = ["@TA title/", "oh"], [1]
    for syllables, sign, place in lines:
        texts[-1] += sign * (place == 0)
        texts += [sign] * (place == 1)
        starts.append(len(texts))
        texts += [sign * (place == 2) + "la", *[" la"] * (syllables - 1)]
    words = [TimedText(float(quarter), text) for quarter, text in enumerate(texts)]
    assert [word.quarter for word in find_syllables(words) if word.starts_line] == starts


def test_a_solo_is_timed_by_its_bars_beats_and_tatums(read, tmp_path):
    columns = ["melid", "bar", "beat", "tatum", "division", "period", "phrase_id_raw"]
    rows = [
        (1, -1, 4, 1, 1, 4, 1),
        (1, 0, 1, 3, 3, 4, 1),
        (1, 2, 2, 1, 1, 3, 2),
        (1, 3, 1, 2, 2, 3, 2),
        (2, 0, 1, 1, 1, 1, 1),
        (2, 5, 1, 1, 1, 1, 2),
        (3, 0, 2, 1, 1, 4, 1),
        (3, 0, 2, 1, 1, 4, 1),
    ]
    notes = pd.DataFrame(rows, columns=columns).assign(pitch_raw=60, articulation_raw=0.6)
    notes["id"] = [f"Solo{number}_FINAL.sv" for number in notes.melid]
    solos = pd.DataFrame({"melid": [1, 2, 3], "performer": "Ann Reed", "avgtempo": 200.0})
    solos["key"] = ["Bb-min", "D-dor", "C-maj"]
    files = {}
    for name, table in {"wjd_transforms": notes, "wjd_meta": solos}.items():
        texts = dict.fromkeys(table.select_dtypes("str"), object)  # rdata can't write Arrow's
        rdata.write_rda(tmp_path / name, {name: table.astype(texts)}, compression="xz")
        files[f"data/{name}.rda"] = (tmp_path / name).read_bytes()
    entries = read("weimar", "phrases", jazzodata=files)
    assert outcomes(entries) == {"Solo3": "out of order"}
    solo, free = entries["Solo1"], entries["Solo2"]
    assert solo.piece.onset == pytest.approx([3, 4 + 2 / 3, 13, 15.5])
    assert solo.piece.duration == pytest.approx([1, 5, 1.5, 1])
    assert solo.piece.bar_starts.tolist() == [0, 4, 8, 12, 15]
    assert solo.piece.meters == (Meter(0, 4, 4), Meter(12, 3, 4))
    assert (solo.reference.tolist(), solo.split) == ([13], split_of("Ann Reed"))
    assert (solo.piece.key, free.piece.key) == (Key(10, True), None)
    assert (free.piece.meters, len(free.piece.bar_starts)) == ((), 0)


def pop909(beats_in_bar=4, form="i1A2B2o3"):
    """At 60 to the quarter, with beats from 0.3 s. The analyses start on the second beat."""
    tune = [(beat, 50 + beat) for beat in range(beats_in_bar, 5 * beats_in_bar)]
    piano = [(0.3 + beat, 40) for beat in range(1 + 8 * beats_in_bar)]
    tracks = {"PIANO": piano, "MELODY": [(1.3 + beat, pitch) for beat, pitch in tune]}
    beats = "".join(f"{0.3 + beat} 0.0 {float(beat % 4 == 1)}\n" for beat in range(33))
    songs, analyses = {}, {}
    for number, transposed in (("001", 0), ("002", 30)):
        melody = "".join(f"{pitch + transposed} 4\n" for _, pitch in tune)
        songs[f"POP909/{number}/{number}.mid"] = midi(tracks, tempo=60)
        songs[f"POP909/{number}/beat_midi.txt"] = beats
        analyses[f"POP909/{number}/melody.txt"] = f"0 {4 * beats_in_bar}\n{melody}"
        analyses[f"POP909/{number}/human_label1.txt"] = form + "\n"
        analyses[f"POP909/{number}/human_label2.txt"] = "i1A4o3x8"
    songs["POP909/003/beat_midi.txt"] = beats
    return {"pop909": songs, "pop909_structure": analyses}


@pytest.mark.parametrize("beats", [3, 4])
def test_pop909_is_moved_onto_its_true_bars(read, beats):
    entries = read("pop909", "sections", **pop909(beats))
    assert outcomes(entries) == {"002": "not aligned", "003": "unreadable"}
    song = entries["001"]
    assert song.piece.meters == (Meter(0, beats, 4),)
    assert song.piece.onset[0] == beats - 1
    assert song.piece.onset[song.piece.track == song.melody_track][0] == 2 * beats
    assert (song.reference / beats).tolist() == [2, 4, 6]
    assert (song.level, song.reference_labels) == ("fine", ("i", "A", "B", "o"))
    assert song.levels["second analyst"].labels[:3] == ("i", "A", "o")
    assert np.diff(song.piece.seconds_at(song.reference)) == pytest.approx(2 * beats)


def test_pop909_refuses_an_analysis_whose_bars_fit_no_meter(read):
    entries = read("pop909", "sections", **pop909(form="i1A4B5"))
    assert entries["001"].outcome == "unclear meter"


def test_pop909_files_keep_their_own_times(read):
    song = read("pop909_files", "sections", **pop909())["001"]
    assert song.piece.onset[0] == pytest.approx(0.3)
    assert song.reference == pytest.approx([5.3, 13.3, 21.3])


def test_pop909_numbers_its_beats_on_a_flat_grid_and_needs_no_analysis(read):
    song = read("pop909", "beats", **pop909())["002"]
    assert song.reference[:3] == pytest.approx([0.6, 2.6, 4.6])
    assert song.piece.onset[0] == pytest.approx(0.6)
    assert song.reference_labels[:7] == ("", "4", "1", "2", "3", "4", "1")


def humdrum(*lines):
    """A line of one token is the same in every spine."""
    rows = [line.split() for line in ("**harm **harte **kern", "*M4/4", *lines, "*-")]
    return "!!!OTL: Telling\n" + "".join("\t".join((row * 3)[:3]) + "\n" for row in rows)


def test_cocopops_sounds_its_chords_and_names_its_sections(read):
    written = humdrum(
        "1r; N r;", "=1", "*>Letter>A", "*>Label>Intro", "1I B-:maj/3 1r",
        "=2", "*>Letter>B", "*>Label>Verse", "2ii C:min7 1g", "2V F:sus4(b7) .",
        "=3", "*>Label>>Fadeout", "1r N 1f",
    )  # fmt: skip
    gridded = humdrum("=1", "*>Intro", "*tb1", "I E:5 .", "=2", ".", "=3", "*>Verse", "r . e")
    files = {
        "Billboard/Data/Band_TheOldSong_1970.varms.hum": written,
        "RollingStone/Data/TheBand_OldSong_1969.hum": gridded,
        "RollingStone/Data/Band_Plain_1969.hum": gridded.replace("*>Verse", "*"),
        "RollingStone/Data/Band_Odd_1969.hum": gridded.replace("E:5", "E:what"),
    }
    entries = read("cocopops", "sections", cocopops=files)
    assert outcomes(entries) == {
        "RollingStone/Band_Odd_1969": "unreadable",
        "RollingStone/Band_Plain_1969": "no sections",
    }
    song, twin = (
        entries["Billboard/Band_TheOldSong_1970"],
        entries["RollingStone/TheBand_OldSong_1969"],
    )

    def chord(entry, quarter):
        piece = entry.piece
        return sorted(piece.pitch[(piece.onset == quarter) & (piece.track != entry.melody_track)])

    assert (song.reference.tolist(), song.reference_labels) == ([4], ("Intro", "Verse"))
    assert [chord(song, quarter) for quarter in (0, 4, 6, 8)] == [
        [38, 50, 53, 58], [36, 48, 51, 55, 58], [41, 48, 51, 53, 58], [],
    ]  # fmt: skip
    assert [chord(twin, quarter) for quarter in (0, 4, 8)] == [[40, 52, 59], [40, 52, 59], []]
    assert twin.reference.tolist() == [8]
    assert song.split == twin.split == split_of("oldsong")
    assert (song.piece.title, set(song.piece.tracks)) == ("", {Track()})


@pytest.mark.parametrize("corpus", ["weimar", "pop909", "cocopops"])
def test_the_real_archives_have_the_stated_digests(local_data, corpus):
    for archive in load_corpus(corpus).archives.values():
        verify(archive, local_data / archive.file)


def test_equal_texts_of_an_r_table_share_their_memory(tmp_path):
    table = pd.DataFrame({"chord": ["C7", "F7"] * 50}, dtype=object)
    rdata.write_rda(tmp_path / "t.rda", {"t": table}, compression="xz")
    (chords,) = parse_rda((tmp_path / "t.rda").read_bytes()).object.value[0].value
    assert len(chords.value) == 100 and len(set(map(id, chords.value))) == 2
