"""ABC as the 2.1 standard defines it, and as programs and old books write it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tunes import notes_of, put

from symseg.core.errors import SymsegError
from symseg.formats.abc.book import split_tunebook
from symseg.formats.abc.marker import mark_abc
from symseg.formats.abc.reader import read_abc
from symseg.formats.abc.tokens import all_tokens, split_run, telling_tokens
from symseg.formats.documents import find_documents, read_document
from symseg.formats.marks import Marks
from symseg.piece import Key, Track

STRAINS = "GABc|d4|\n", "edcB|G4|]\n"
PITCHES = [67, 69, 71, 72, 74, 76, 74, 72, 71, 67]
TEXTS = [
    "w:|be a dab | face\n",
    "w:: fa-ded\n+:|cab-bage\n",
    "w:a bad egg\\\nand a fine cabbage\n",
    "s:| !longphrase! * *\n",
    'W:!longphrase! "^Section 1"\n',
    '% !longphrase! "^Section 1" | abc\n',
    "%%text a !shortphrase! | bed\n",
    "%%begintext\nA bad | cabbage, !longphrase!\n\nX:9\nK:Q\n%%endtext\n",
    "%%beginps\n/a{0 1 add}def\n%%endps\n",
    "Play twice and then go ahead\n",
    "Coda\n",
    "D.C.\n",
    "\nFrom a bagpiper, 1904 (see p. 3).\n\n",
    "\nThe third bar is often |GBdB| in the north\n",
    "\n-----=====-----\n",
    "\n\u041f\u0435\u0441\u043d\u044f\n",
    "H:Heard at a dance\nin Cabra, 1931\n",
]


def tune(body, header="", key="C"):
    return f"X:1\nM:4/4\nL:1/4\n{header}\nK:{key}\n{body}\n"


def piece(*parts, **named):
    return read_abc(tune(*parts, **named)).piece


def pitches(*parts, **named):
    return piece(*parts, **named).pitch.tolist()


@pytest.mark.parametrize("text", TEXTS)
def test_text_is_never_music(text):
    assert pitches(text.join(STRAINS) + text) == PITCHES


@pytest.mark.parametrize("ending", ["\nAABA", "\nA2B2", "\n1907", "\n</pre>"])
def test_text_after_the_last_bar_may_look_like_notes(ending):
    assert pitches("".join(STRAINS) + ending) == PITCHES


@pytest.mark.parametrize(
    "body",
    [
        "GA\n\nB\n\nc|",
        "GAB|\n\nc4",
        "GAB\nc:|",
        'V:1 name="a|b" % c|d\nV:1 GA|Bc|',
        "GA|Bc|] Repeat and fade",
        "GA|B c Fine|",
        "GA|Bc|Play twice",
        "GA| Play twice |Bc|",
        "GA|Coda Bc D.C.|",
        "G A Fine:|kBkc|",
        "!D.S. al Coda!GA !a tempo!Bc|",
        "+D.S.+G +ff+A +<(+B +D.C. al fine+c|",
        "G|!A B!c|",
        "G#A* ;B?@c|",
        "Gy3/2 A y12 Bc|",
        "[:GA:][|]B[]|[|:c]",
        "(,GA) ('B c)|",
        '"^M\\"uller"GA “Dm”Bc|',
        "GA [r:not C D]=3DB\ufeffc|\x1a",
    ],
)
def test_signs_and_words_between_notes_leave_the_notes_alone(body):
    assert pitches(body) == [67, 69, 71, 72]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("+ce+ +G2 B2 +", [(0, 1, 72), (0, 1, 76), (1, 2, 67), (1, 2, 71)]),
        ("G\n3 A\n/ [B\nd]", [(0, 3, 67), (3, 0.5, 69), (3.5, 1, 71), (3.5, 1, 74)]),
        ("G|\\\n1 A:|", [(0, 1, 67), (1, 1, 69)]),
        ("(10:5:1G A", [(0, 0.5, 67), (0.5, 1, 69)]),
        ("(2:4:3G (2:1:2AB c", [(0, 2, 67), (2, 1, 69), (3, 1, 71), (4, 1, 72)]),
        ("^c4- & E4|c4 & G4|", [(0, 8, 73), (0, 4, 64), (4, 4, 67)]),
        ("c4|d4|\n&& E4|F4|g", [(0, 4, 72), (0, 4, 64), (4, 4, 74), (4, 4, 65), (8, 1, 79)]),
        ("(&c4|d4 & E4|F4&)|g", [(0, 4, 72), (0, 4, 64), (4, 4, 74), (4, 4, 65), (8, 1, 79)]),
        ("G\n>A", [(0, 1.5, 67), (1.5, 0.5, 69)]),
        ("G[r:dotted]>A", [(0, 1.5, 67), (1.5, 0.5, 69)]),
        ("m:W=GA\nm:~n2=n/o/n\nW~B2", [(0, 1, 67), (1, 1, 69), (2, 2, 71)]),
    ],
)
def test_times(body, expected):
    assert notes_of(piece(body)) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("D none", [66, 71, 73]),
        ("D clef=none", [66, 71, 73]),
        ("E Phr exp ^c", [65, 71, 73]),
        ("Dexp _b", [65, 70, 72]),
        ("Dmaj=c", [66, 71, 72]),
        ("Dm=b", [65, 71, 72]),
        ("B♭", [65, 70, 72]),
        ("^f", [66, 71, 72]),
        ("G soprano m=d myapp:size=3 (as printed)", [66, 71, 72]),
        ("C t=2", [67, 73, 74]),
        ("C clef=G-8", [53, 59, 60]),
        ("C treble+15", [89, 95, 96]),
        ("C treble_8", [65, 71, 72]),
    ],
)
def test_keys_and_clefs(key, expected):
    assert pitches("FBc", key=key) == expected


@pytest.mark.parametrize("key", ["E flat", "A harmonic minor", "Es", "H"])
def test_a_key_that_could_be_misread_is_refused(key):
    with pytest.raises(SymsegError, match="unknown key"):
        piece("C", key=key)


@pytest.mark.parametrize(
    ("header", "body", "expected"),
    [
        ("%%propagate-accidentals not", "_BBb", [70, 71, 83]),
        ("I:propagate-accidentals octave", "_BBb", [70, 70, 83]),
        ("%%MIDI nobarlines", "_BBb", [70, 71, 83]),
        ("", "{^c}dc", [74, 73]),
        ("", "^/F _3/2B", [65, 70]),
        ("", "^F[K:F]F", [66, 65]),
        ("", "[K:tenor-8]c[K:alto]c", [60, 72]),
        ("V:a transpose=3", "[V:a octave=1]c[K:bass]c[K:transpose=0]c", [87, 87, 84]),
        ('V:a name="Tenor -8va"', "c", [72]),
        ("%%MIDI transpose -2", "c\n%%MIDI rtranspose -1\nc[I:MIDI=transpose 0]c", [70, 69, 72]),
        ("%%MIDI transpose -12", "[K:C -8va]c", [60]),
        ("V:1\nV:2\n%%MIDI transpose 1", "V:1\nc\nV:2\nc", [72, 73]),
        ("V:1\nV:2", "K:G\nV:1\nF\nV:2\nF", [66, 66]),
    ],
)
def test_pitches(header, body, expected):
    assert pitches(body, header) == expected


def test_the_key_is_the_one_that_sounds():
    assert piece("c", key="Am transpose=-2").key == Key(7, True)


@pytest.mark.parametrize(
    ("fields", "rate"),
    [
        ("Q:90\nL:1/4", 90),
        ("M:2/4\nQ:240", 60),
        ("Q:1/8 1/4 1/8=40", 80),
        ('Q:"No. 1/2=3" 1/4=52.5', 52.5),
        ('Q:"Lively" 200', 100),
        ("Q:C3=40", 60),
    ],
)
def test_tempos(fields, rate):
    assert read_abc(f"X:1\n{fields}\nK:C\nC").piece.tempos == ((0, rate),)


def test_a_meter_may_have_spaces():
    assert piece("C", "M: (2 + 3) / 8").meters == ((0, 5, 8),)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        (r"Fr{\"o}ken \AAsa \vSt\'ep\'an", "Fröken Åsa Štépán"),
        (r"Gar\ccon &amp; Gro\ss \u00f1 5\% % aside", "Garçon & Groß ñ 5%"),
        (r"R&reg \ud800", "R&reg \ufffd"),
        ("The long\n% aside\n+:way home", "The long way home"),
    ],
)
def test_titles(written, title):
    assert piece("C", f"T:{written}").title == title


def test_voices_have_names_programs_and_drums():
    header = "V:1 nm=Alto\n%%MIDI program 52\nV:Melody\nV:3 perc\nV:4\n%%MIDI channel 10"
    assert piece("[V:1]C[V:Melody]C[V:3]C[V:4]C", header).tracks == (
        Track("Alto", 52),
        Track("Melody"),
        Track(is_drum=True),
        Track(is_drum=True),
    )


def test_a_voice_may_change_to_drums_and_back():
    music = piece("C[K:perc]D[K:treble]E")
    assert [music.tracks[track].is_drum for track in music.track] == [False, True, False]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("", [1, 2]),
        ("I:linebreak $", [1]),
        ("I:linebreak <EOL>", [2]),
        ("I:linebreak <none>", None),
    ],
)
def test_reference_phrases_are_the_lines_of_the_score(header, expected):
    reference = read_abc(tune("C$D\nE", header)).reference
    assert (reference if reference is None else reference.tolist()) == expected


def test_a_defined_symbol_may_end_a_phrase():
    assert read_abc(tune("CkDEF", "U:k=!shortphrase!")).reference.tolist() == [2]


@pytest.mark.parametrize(
    ("book", "names"),
    [
        ("\ufeffX:4\nK:C\nC|\ufeffX:5\nK:C\nD|", ["#4", "#5"]),
        ("X:4\nK:C\nC|\n%%begintext\nX:7\n%%endtext\nX:5\nK:C\nD|", ["#4", "#5"]),
        ("T:a\nK:C\nC|\n\nM:2/4\nT:b\nK:C\nD|", ["#1", "#2"]),
        ("T:a\nK:C\nC|\n\nX:1\nK:C\nD|", ["#1", "#2"]),
        ("K: is the key, and\nL: the length.\n\nX:4\nK:C\nC|\nX:5\nK:C\nD|", ["#4", "#5"]),
    ],
)
def test_books(tmp_path, book, names):
    documents = list(find_documents([put(tmp_path, {"b.abc": book})]))
    assert [document.name[-2:] for document in documents] == names
    assert [read_document(d).piece.pitch.tolist() for d in documents] == [[60], [62]]


@pytest.mark.parametrize("preface", ["", "A long preface.\n" * 2000], ids=["short", "long"])
def test_a_books_directives_hold_for_each_tune(preface):
    book = "%%propagate-accidentals not\n\n" + preface + "X:1\nK:C\n^CC\n\n" * 2
    assert [read_abc(text).piece.pitch.tolist() for text in split_tunebook(book)] == [[61, 60]] * 2


def test_macros_cant_blow_a_tune_up():
    with pytest.raises(SymsegError, match="from macros"):
        piece("W" * 30_000, "m:W=" + "." * 200)


def marked(text, marks):
    return mark_abc(text, read_abc(text), marks)


@pytest.mark.parametrize(
    ("header", "body", "expected"),
    [
        ("", "C!DEF|", "C!D !longphrase!EF|"),
        ("I:linebreak !", "C!DE!F|", "C!D+longphrase+E!F|"),
        ("U:k=!longphrase!", "kCDEF|", "[r:was longphrase]CD!longphrase!EF|"),
    ],
)
def test_a_mark_is_read_back_among_other_signs(header, body, expected):
    copy = marked(tune(body, header), Marks(phrases=[(0, 2)]))
    assert copy == tune(expected, header)
    assert read_abc(copy).piece.pitch.tolist() == [60, 62, 64, 65]
    assert read_abc(copy).reference.tolist() == [3]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(TEXTS), min_size=2, max_size=2),
    st.integers(0, 8),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_marks_go_into_the_music_alone(texts, last, newline, as_sections):
    text = tune(STRAINS[0] + texts[0] + STRAINS[1] + texts[1]).replace("\n", newline)
    onset = read_abc(text).piece.onset[last + 1]
    marks = Marks(sections={onset: "Section 2"}) if as_sections else Marks(phrases=[(0, last)])
    copy = marked(text, marks)
    assert all(words.replace("\n", newline) in copy for words in texts)
    assert re.sub(r'(?:!longphrase!|"\^Section 2")(?=[A-Ga-g])', "", copy) == text
    again = read_abc(copy)
    assert again.piece.pitch.tolist() == PITCHES
    assert (list(again.section_marks) if as_sections else again.reference.tolist()) == [onset]


@settings(derandomize=True, max_examples=200)
@given(st.text("Ac3,'/ ().~uv&|:[]>-^=S\"!", max_size=30))
def test_reading_passes_over_only_what_is_silent(line):
    def telling(tokens):
        texts = (text for t in tokens for text in (split_run(t) if t["note"] else [t[t.lastgroup]]))
        return [bare for text in texts if (bare := text.lstrip(" ().~uv"))]

    assert telling(telling_tokens(line.rstrip())) == telling(all_tokens(line.rstrip()))


@pytest.mark.parametrize(
    ("music", "pitches"),
    [("F ^F F f|F", [65, 66, 66, 78, 65]), ("F [K:G] F {=F}F [K:C octave=1] F", [65, 66, 65, 77])],
)
def test_a_note_that_was_read_before_follows_what_has_changed_since(music, pitches):
    assert read_abc(f"X:1\nK:C\n{music}\n").piece.pitch.tolist() == pitches


@pytest.mark.parametrize(
    ("music", "notes"),
    [
        ("A>B c >d|e{g}<f", [(69, 1.5), (71, 0.5), (72, 1.5), (74, 0.5), (76, 0.5), (77, 1.5)]),
        ("C ^F|-F F", [(60, 1), (66, 2), (65, 1)]),
        ("[CzE-G]- [CEG]", [(60, 2), (64, 2), (67, 2)]),
    ],
)
def test_broken_rhythms_and_ties_reach_the_right_note_of_a_run(music, notes):
    piece = read_abc(f"X:1\nL:1/4\nK:C\n{music}\n").piece
    assert list(zip(piece.pitch.tolist(), piece.duration.tolist(), strict=True)) == notes
