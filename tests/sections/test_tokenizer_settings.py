import pickle

import numpy as np
import pytest
from band import band_piece
from hypothesis import given
from hypothesis import strategies as st
from miditok import Structured, TokenizerConfig
from projects import ROOT
from snakemake.exceptions import WorkflowError
from symusic import Note, Score, Track

import symseg
from symseg.core.errors import SymsegError
from symseg.formats.midi.reader import read_midi
from symseg.sections.thesis.change_points import SEARCHES
from symseg.sections.thesis.novelty import novelty_curve, project
from symseg.sections.thesis.tokenizer_settings import SETTINGS, changed_settings
from symseg.sections.thesis.tokenizers import build_tokenizer
from symseg.sections.thesis.tokens import tokenize
from symseg.workflow.config import resolve_config

CHOICES = {
    "pitch_range": st.sampled_from([(0, 127), (60, 72), (126, 127)]),
    "drums_pitch_range": st.just((35, 50)),
    "beat_res": st.sampled_from([{(0, 1): 1}, {(0, 2): 12, (2, 8): 8}, {(0, 3): 3, (3, 4): 16}]),
    "num_velocities": st.integers(1, 127),
    "use_velocities": st.booleans(),
    "use_pitchdrum_tokens": st.booleans(),
    "remove_duplicated_notes": st.booleans(),
    "programs": st.sampled_from([[-1], [0, 5], [99]]),
    "use_note_duration_programs": st.sampled_from([[], [0]]),
}


def random_midi(seed):
    generator, score = np.random.default_rng(seed), Score(96)
    for program, is_drum in [(0, False), (5, False), (0, False), (0, True)]:
        track = Track("", program, is_drum)
        events = generator.integers([0, 1, 10, 1], [1500, 300, 120, 128], (25, 4))
        track.notes.extend([Note(*event) for event in events.tolist()])
        score.tracks.append(track)
    return score.dumps_midi()


@given(st.integers(0, 99), st.fixed_dictionaries({}, optional=CHOICES))
def test_any_settings_give_miditoks_ids_and_each_row_its_note(seed, settings):
    data, stock = random_midi(seed), Structured(TokenizerConfig(use_programs=True, **settings))
    piece, wanted = read_midi(data), stock(Score.from_midi(data))
    ids, notes = build_tokenizer(settings)(piece)
    assert ids[ids != stock.pad_token_id].tolist() == wanted.ids
    pitches = [event for event in wanted.events if event.type_.startswith("Pitch")]
    assert piece.pitch[notes].tolist() == [event.value for event in pitches]
    steps = piece.onset[notes] * stock.time_division
    assert steps == pytest.approx([event.time for event in pitches], abs=0.501)
    assert len(set(notes)) == len(notes)
    assert np.isfinite(novelty_curve(ids)).all()


def test_miditoks_defaults_stay_with_the_array_code():
    config = TokenizerConfig(use_programs=True)
    assert build_tokenizer({name: getattr(config, name) for name in SETTINGS}) is tokenize
    assert build_tokenizer({}, "ruptures") is not tokenize


def test_the_finest_grid_fits_the_stored_ids():
    assert len(build_tokenizer({"beat_res": [[0, 96, 96]]}).args[0]) < 2**15


@pytest.mark.parametrize("search", SEARCHES)
def test_the_reference_engine_gives_the_fast_engines_boundaries(search):
    pytest.importorskip("ruptures")
    piece = read_midi(random_midi(0))
    fast, reference = (
        symseg.find_sections(piece, method=search, settings={"penalty": 3, "engine": engine})
        for engine in ("fast", "ruptures")
    )
    assert len(fast.boundaries) > 1 and fast.boundaries == reference.boundaries


def test_the_settings_reach_the_method_and_its_workers():
    def count(**tokenizer):
        settings = {"penalty": 4, "tokenizer": tokenizer}
        return len(symseg.find_sections(band_piece(), method="pelt", settings=settings).boundaries)

    assert count() > 0 == count(pitch_range=(0, 1), drums_pitch_range=(0, 1))
    sent = pickle.loads(pickle.dumps(build_tokenizer({"use_velocities": False})))
    assert not sent(band_piece()).ids[:, 3].any()


@pytest.mark.parametrize(
    "settings",
    [
        {"num_velocity": 8},
        {"use_chords": True},
        {"use_programs": False},
        {"num_velocities": 0},
        {"num_velocities": True},
        {"use_velocities": "no"},
        {"pitch_range": [60, 60]},
        {"pitch_range": [60]},
        {"programs": [128]},
        {"beat_res": 8},
        {"beat_res": []},
        {"beat_res": [[0, 4, 8], [5, 12, 4]]},
        {"beat_res": {4: 8}},
    ],
    ids=str,
)
def test_a_bad_setting_is_named_before_any_work(settings):
    [name] = settings
    with pytest.raises(SymsegError, match=f"tokenizer.{name}: "):
        symseg.find_sections("absent.mid", method="pelt", settings={"tokenizer": settings})
    with pytest.raises(WorkflowError, match=f"sections.tokenizer.{name}: "):
        resolve_config({"sections": {"tokenizer": settings}}, ROOT)


def test_settings_typed_on_the_command_line_get_their_types():
    typed = {"num_velocities": "8", "use_velocities": "False", "beat_res": [["0", "4", "12"]]}
    config = {"sections": {"tokenizer": typed}}
    resolve_config(config, ROOT)
    wanted = {"num_velocities": 8, "use_velocities": False, "beat_res": {(0, 4): 12}}
    assert changed_settings(config["sections"]["tokenizer"]) == wanted


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("pitches", [[], [60], [60, 64], [60] * 50])
def test_too_few_or_equal_notes_still_have_three_components(pitches):
    ids = np.zeros((len(pitches), 5), np.int16)
    ids[:, 2] = pitches
    assert project(ids).components.shape == (3, len(pitches))
    assert project(ids).explained.sum() == pytest.approx(float(len(set(pitches)) > 1))
