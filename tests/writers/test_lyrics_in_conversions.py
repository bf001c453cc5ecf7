import re

import pytest
import symusic

import symseg
from symseg.formats.lyrics import Syllable, as_text, from_hyphenated
from symseg.formats.table import load_format
from symseg.prepare.music import from_document, only_document

HEAD = "X:1\nM:4/4\nL:1/4\n"
SONG = (
    'V:1 name="Voice"\nC D [EG] F- & C4|F G A2|G F E D|C4|\n'
    "w:Mer-ri-ly a-_long, R&amp;B's =all <we> sing now\nw:Sad-ly we go * a-way\n"
    'V:2 name="Bass"\nC,4|F,4|G,4|C,4|\nw:Oh la-di-da\n'
)


def read(path):
    return from_document(only_document(path, "")).reading


def song(folder, music=SONG, fields=""):
    (path := folder / "song.abc").write_text(f"{HEAD}{fields}K:C\n{music}")
    return path


def converted(path, suffix, **options):
    symseg.find_phrases(path, **options).save(copy := path.with_name(f"copy.{suffix}"))
    return copy


def sung(path):
    return sorted(syllable[:5] for syllable in read(path).lyrics())


@pytest.mark.parametrize("suffix", ["musicxml", "krn"])
def test_notation_keeps_every_verse_of_every_part(tmp_path, suffix):
    path = song(tmp_path)
    assert {(track, verse) for *_, track, verse in sung(path)} >= {(0, 1), (0, 2), (1, 1)}
    assert sung(converted(path, suffix)) == sung(path)


@pytest.mark.parametrize("suffix", ["musicxml", "krn"])
def test_a_syllable_on_a_tied_note_joins_the_one_before(tmp_path, suffix):
    path = song(tmp_path, "C2-C D|E4|\nw:sun-ny morn-ing\n")
    words = [own[:3] for own in sung(converted(path, suffix))]
    assert words == [(0, "sunny", True), (3, "morn", True), (4, "ing", False)]


def test_midi_gets_the_first_verse_of_the_main_singer(tmp_path):
    path = song(tmp_path, "CDEF|G4|\nw:Mer-ri-ly we go\nw:Sad-ly we re-turn\n")
    lyrics = read(converted(path, "mid")).lyrics()
    assert as_text(lyrics) == "Merrily we go"
    assert [syllable.quarter for syllable in lyrics] == [0, 1, 2, 3, 4]


def karaoke():
    score, track = symusic.Score(480), symusic.Track()
    texts = ["Mer", "ri", "ly ", "we ", "roll ", "a", "long ", "now "]
    for beat, text in enumerate(texts, 4):
        track.notes.append(symusic.Note(480 * beat + 9 * (beat % 2), 440, 60 + beat, 80))
        track.lyrics.append(symusic.TextMeta(480 * beat - 5, text))
    score.tracks.append(track)
    return score


def test_a_score_from_symusic_keeps_its_words(tmp_path):
    symseg.find_phrases(karaoke()).save(copy := tmp_path / "copy.mid")
    assert as_text(read(copy).lyrics()) == "Merrily we roll along now"


@pytest.mark.parametrize("suffix", ["musicxml", "krn"])
def test_midis_words_move_with_their_notes_into_written_rhythm(tmp_path, suffix):
    karaoke().dump_midi(path := tmp_path / "song.mid")
    copy = read(converted(path, suffix))
    assert as_text(copy.lyrics()) == "Merrily we roll along now"
    assert [syllable.quarter for syllable in copy.lyrics()] == copy.piece.onset.tolist()


def test_a_part_that_is_written_again_has_its_words_again(tmp_path):
    path = song(tmp_path, "P:A\n|:C4|D4:|\nw:Good day\nP:B\nE4|]\nw:sir\n", "P:ABA\n")
    assert as_text(read(converted(path, "musicxml")).lyrics()) == "Good day sir Good day"


@pytest.mark.parametrize("file_format", ["kern", "musicxml", "midi"])
def test_each_segment_has_its_own_words(tmp_path, file_format):
    path = song(tmp_path, "C4|D4|:E4|1F4:|2G4|]\nw:Good day to you sir\n")
    options = {"format": file_format, "split": True, "output": tmp_path / "cut"}
    list(symseg.segment_files("phrases", path, method=lambda _: [8, 16], **options))
    words = [as_text(read(copy).lyrics()) for copy in sorted(options["output"].iterdir())]
    assert words == ["Good day", "to you to sir" if file_format == "midi" else "to you sir"]


def test_kern_refuses_more_verses_than_it_has_room_for(tmp_path):
    reading = read(song(tmp_path, "C4|\n" + "w:la\n" * 101))
    with pytest.raises(symseg.SymsegError, match="verses"):
        load_format("kern").write(reading.piece, lyrics=reading.lyrics())


def test_the_picture_of_an_unfolded_song_has_each_verse_in_turn(tmp_path):
    path = song(tmp_path, "|:C4|D4:|\nw:Good day\nw:Sweet dreams\n")
    symseg.find_sections(path, unfold=True).save(picture := tmp_path / "song.svg")
    words = ["Good", "day", "Sweet", "dreams"]
    assert re.findall("|".join(words), picture.read_text()) == words


def test_a_space_after_a_hyphen_does_not_part_a_word():
    syllables = from_hyphenated([Syllable(0, "suc-"), Syllable(1, "- ceed")])
    assert as_text(syllables) == "succeed"
