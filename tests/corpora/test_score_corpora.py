"""The corpora of scores and performances, each read from a small archive made here."""

from fractions import Fraction

import numpy as np
import pytest
from folk_songs import github_archives
from symusic import Note, Score, Tempo, TimeSignature, Track

from symseg.corpora.archives import verify
from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.distant_listening import movement_split
from symseg.corpora.entry import Entry, split_of

COLUMNS = [
    "onset_div",
    "duration_div",
    "duration",
    "pitch",
    "staff",
    "ks_fifths",
    "ts_beats",
    "ts_beat_type",
    "mc",
    "mc_playthrough",
    "mn",
    "beat_float",
    "is_note_onset",
    "phraseend",
    "unfolded_harmony_index",
]


def read(folder, name, **archives):
    return results_of(name, github_archives(folder, archives))


def results_of(name, paths):
    corpus = load_corpus(name)
    return list(corpus.read(Request(next(iter(corpus.tasks)), paths)))


def note_table(notes, meter=(3, 4)):
    """Each note is its quarter, length, measure, printed bar and beat, then any other cells."""
    lines, played, last = ["\t".join(COLUMNS)], 0, None
    for index, (quarter, length, place, bar, beat, *others) in enumerate(notes):
        played, last = played + (place != last), place
        cells = (round(2 * quarter), round(2 * length), Fraction(length) / 4, 60, 1, 0, *meter)
        row = dict(zip(COLUMNS, (*cells, place, played, bar, beat, True, "", index), strict=True))
        lines.append("\t".join(map(str, (row | dict(*others)).values())))
    return "\n".join(lines)


def classical(folder, notes, meter=(3, 4)):
    files = {"pitch_arrays/DLC/corelli/op09n01a.tsv": note_table(notes, meter)}
    return read(folder, "classical", dilemmadata=files)[0]


def test_classical_merges_ties_and_joins_the_bar_at_a_repeat_sign(tmp_path):
    opens = {"phraseend": "{", "unfolded_harmony_index": 99}
    entry = classical(
        tmp_path,
        [
            (0, 1, 1, 0, 3, {"phraseend": "{"}),
            (1, 0, 2, 1, 1, {"pitch": 62}),
            (1, 3, 2, 1, 1, {"pitch": 64}),
            (4, 2, 3, 2, 1, {"pitch": 64, "is_note_onset": False, "phraseend": "}"}),
            (6, 1, 1, 0, 3, opens),
            (7, 3, 2, 1, 1, opens),
            (13, 3, 4, 3, 1, {"phraseend": "}{"}),
        ],
    )
    assert entry.piece.onset.tolist() == [0, 1, 6, 7, 13]
    assert entry.piece.duration.tolist() == [1, 5, 1, 3, 3]
    assert entry.piece.bar_starts.tolist() == [0, 1, 4, 7, 10, 13]
    assert entry.reference.tolist() == [6, 13]


def test_classical_counts_dotted_beats_in_a_compound_meter(tmp_path):
    notes = [
        (0, 0.5, 1, 0, 2.667, {"phraseend": "{"}),
        (1, 2, 2, 1, 1.333),
        (5, 1, 3, 2, 2, {"phraseend": "{"}),
    ]
    assert classical(tmp_path, notes, (6, 8)).piece.bar_starts.tolist() == [0, 0.5, 3.5]


def test_classical_accounts_for_what_it_leaves_out_in_order(tmp_path):
    files = {
        "pitch_arrays/DLC/x/b.tsv": note_table([(0, 3, 1, 1, 1, {"phraseend": "\\\\"})]),
        "pitch_arrays/DLC/x/a.tsv": "pitch\n60",
    }
    results = read(tmp_path, "classical", dilemmadata=files)
    assert [result[:2] for result in results] == [
        ("x/a", "unreadable"),
        ("x/b", "no phrase starts"),
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "ABC/n{}op18-1_0{}",
        "bach_solo/BWV{}_0{}_Gigue",
        "beethoven_piano_sonatas/{}-{}",
        "corelli/op01n{}{:x}",
        "jc_bach_sonatas/wa{}op05no1{:x}_Var2",
    ],
)
def test_the_movements_of_a_work_share_a_split(pattern):
    works = [{movement_split(pattern.format(w, m)) for m in (10, 11, 12)} for w in range(60)]
    assert all(len(splits) == 1 for splits in works)
    assert set.union(*works) == {"train", "validation", "test"}


def sonata(folder, analysis, bars):
    """`bars` are printed numbers as played; a half marks a second ending."""
    notes = [(3 * at, 3, int(2 * bar), int(bar), 1) for at, bar in enumerate(bars)]
    notes_by_file = {"pitch_arrays/DLC/mozart_piano_sonatas/K1-1.tsv": note_table(notes)}
    analyses = {
        "corpus/Mozart_Sonatas/K1-mvt1.csv": analysis,
        "corpus/Beethoven_Sonatas/sonata4op7(Grand)movt2.csv": "1,1,A",
    }
    return read(folder, "sonata_form", dilemmadata=notes_by_file, taking_form=analyses)


def test_sonata_form_follows_repeats_upbeats_and_copied_rows(tmp_path):
    analysis = (
        "1,1,Exposition,First\n2,,,\n3,-1,,Second\n4,1,,,X\nRepeat: 1-4,,,\n"
        "5,1,Development,\n6,2,,X\n7-10=1-4,,Recapitulation,\n"
    )
    absent, entry = sonata(tmp_path, analysis, [1, 2, 3, 4, *range(1, 11)])
    assert absent[:2] == ("beethoven_piano_sonatas/04-2", "no notes")
    assert (entry.split, entry.level, entry.reference.tolist()) == ("test", "coarse", [12, 24, 30])
    assert entry.reference_labels == ("Exposition", "Exposition", "Development", "Recapitulation")
    fine = entry.other_levels["fine"]
    assert fine.quarters.tolist() == [5, 12, 17, 24, 28, 30, 35]
    assert fine.labels == (*["First", "Second"] * 2, "Development", "", "First", "Second")


@pytest.mark.parametrize(
    ("analysis", "bars", "quarters", "names"),
    [
        # A first ending leads back to the second bar.
        (
            "1,1,E\nRepeat: 2-5\n5=1\n5a,1,D\n6",
            [1, 2, 3, 4, 5, 2, 3, 4, 5.5, 6],
            [12, 24],
            "EED",
        ),
        ("1,1,E\nRepeat: 2-5\n6,1,D", [1, 2, 3, 4, 5, 2, 3, 4, 5, 6], [15, 27], "EED"),
        # Repeating a minuet's first strain doesn't start another minuet.
        ("1,1,M\nRepeat: 1-2\n7,1,T", [1, 2, 1, 2, 3, 4, 5, 6, 7], [24], "MT"),
    ],
)
def test_sonata_form_starts_a_part_again_once_where_all_of_it_repeats(
    tmp_path, analysis, bars, quarters, names
):
    entry = sonata(tmp_path, analysis, bars)[1]
    assert (entry.reference.tolist(), "".join(entry.reference_labels)) == (quarters, names)


@pytest.mark.parametrize("analysis", ["1,1,A\n5,1,B", "1,1,A\nRepeat: 1-3\n4,1,B"])
def test_sonata_form_leaves_out_an_analysis_that_counts_bars_differently(tmp_path, analysis):
    assert sonata(tmp_path, analysis, [1, 2, 1, 2, 3, 4])[1].outcome == "other bar numbers"


def test_nottingham_keeps_the_names_of_parts_and_hides_their_split_bars(tmp_path):
    head = "M:4/4\nL:1/4\nK:G\n"
    book = (
        f"X:1\nT:The Heron\nP:AAB\n{head}P:A\nD|G4|A4|B4|G3:|\nP:B\nd|g4|a4|b4|g3:|\n\n"
        f"X:2\nT:Plain\n{head}G4|A4|\n\nX:3\nT:Empty\n{head}"
    )
    tune, plain, empty = read(tmp_path, "nottingham", nottingham={"ABC_cleaned/jigs.abc": book})
    assert (tune.id, tune.split) == ("jigs.abc#1", split_of("heron"))
    assert (tune.reference.tolist(), tune.reference_labels) == ([16], ("A", "B"))
    assert tune.piece.bar_starts.tolist() == [0, *range(1, 30, 4)]
    assert (plain.outcome, empty.outcome) == ("no parts", "unreadable")


def test_asap_hides_the_files_grid_and_numbers_the_beats(tmp_path):
    score = Score(480)
    score.tempos.append(Tempo(0, 60))
    score.time_signatures.append(TimeSignature(0, 3, 4))
    score.tracks.append(Track())
    score.tracks[0].notes.extend([Note(480 * second, 480, 60, 70) for second in range(1, 7)])
    kinds = ("b,,-1", "db,3/4", "b", "bR", "db", "b")
    files = {
        "metadata.csv": "composer,title,midi_performance,performance_annotations\n"
        "Mozart,Rondo,M/a.mid,M/a_annotations.txt\nMozart,Rondo,M/b.mid,M/b_annotations.txt\n",
        "M/a.mid": score.dumps_midi(),
        "M/a_annotations.txt": "".join(f"{s}\t{s}\t{kind}\n" for s, kind in enumerate(kinds, 1)),
    }
    entry, absent = read(tmp_path, "asap", asap=files)
    np.testing.assert_allclose([entry.reference, entry.piece.onset], [range(2, 13, 2)] * 2)
    assert entry.reference_labels == ("", "3", "1", "2", "3", "1", "2")
    assert (entry.piece.meters[0][1:], entry.played, entry.split) == ((4, 4), True, "test")
    assert absent.outcome == "missing"


def test_the_real_nottingham_books_are_verified_and_read(local_data):
    archive = load_corpus("nottingham").archives["nottingham"]
    verify(archive, local_data / archive.file)
    results = results_of("nottingham", {"nottingham": local_data / archive.file})
    assert len(results) == 1034
    assert sum(isinstance(result, Entry) for result in results) >= 390
