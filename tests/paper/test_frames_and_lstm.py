from dataclasses import replace

import numpy as np
import pytest
import torch
from folk_songs import kern_song
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.adam import Adam
from symseg.core.errors import SymsegError
from symseg.formats.kern.reader import read_kern
from symseg.phrases.paper.frames import REST, State, tokenize
from symseg.phrases.paper.lstm import VOCABULARY, Architecture, encode, loss_curves
from symseg.phrases.paper.model_files import build_predictor, read_model, save_model
from symseg.phrases.paper.search import search_grid
from symseg.phrases.paper.training import LstmRecipe, train
from symseg.piece import Key

SMALL = Architecture(8, 16, 0.2)
SONGS = [tokenize(read_kern(kern_song(number)).piece, 8) for number in range(60)]
events = st.tuples(st.sampled_from(["2", "4.", "8", "12", "24", "32"]), st.sampled_from("cCgr"))


def melody(text):
    return read_kern(f"**kern *M2/4 *C: {text} *-".replace(" ", "\n")).piece


@pytest.fixture(scope="module")
def trained():
    torch.set_num_threads(1)  # several would spin while other tests hold the cores
    return train(SONGS[:50], SONGS[50:], SMALL, LstmRecipe(0.03, 8, 64), "one_key", 0, 6)


def test_frames_carry_the_four_states():
    frames = tokenize(melody("8g = 4c [4d = 8d] 8r 4e"), 8)
    assert frames.pitch.tolist() == [67, 60, 60, 62, 62, 62, REST, 64, 64]
    at_bar, burst, held_at_bar, held = State
    expected = [burst, at_bar, held, burst, held, held_at_bar, burst, burst, held]
    assert frames.state.tolist() == expected
    assert frames.note_frames.tolist() == [0, 1, 3, 7]


@given(st.lists(events, max_size=30), st.sampled_from([4, 8, 16]))
def test_no_note_is_lost_on_the_grid(written, grid):
    piece = melody(" ".join(["4e", *map("".join, written)]))
    frames = tokenize(piece, grid)
    struck = (frames.state <= State.BURST_IN_BAR) & (frames.pitch != REST)
    assert np.flatnonzero(struck).tolist() == frames.note_frames.tolist()
    assert frames.pitch[struck].tolist() == piece.pitch.tolist()


@given(st.integers(-30, 30), st.integers(0, 100))
def test_one_key_undoes_a_transposition(semitones, number):
    piece = read_kern(kern_song(number)).piece
    moved = replace(piece, pitch=piece.pitch + semitones, key=Key(semitones % 12, False))
    original, transposed = (encode(tokenize(one, 16), "one_key") for one in (piece, moved))
    assert original.tolist() == transposed.tolist()


def test_extreme_pitches_stay_in_the_vocabulary():
    tokens = encode(tokenize(melody("4CCCC 4r 4cccccc"), 4), "transpose", 5)
    assert tokens.min() >= 0
    assert tokens.max() < VOCABULARY


def test_training_learns_and_repeats_itself(trained):
    _, loss = trained
    assert loss < 0.5 * np.log(VOCABULARY)
    assert train(SONGS[:50], SONGS[50:], SMALL, LstmRecipe(0.03, 8, 64), "one_key", 0, 6)[1] == loss
    assert train(SONGS[:50], SONGS[50:], SMALL, LstmRecipe(0.03, 8, 64), "one_key", 1, 6)[1] != loss


def test_a_loss_depends_only_on_the_frames_before_it(trained):
    tokens = encode(SONGS[0], "one_key")
    (alone,) = loss_curves(trained[0], [tokens[:20]])
    in_batch, _ = loss_curves(trained[0], [tokens, encode(SONGS[1], "one_key")])
    assert in_batch[:20] == pytest.approx(alone, abs=1e-4)


def test_a_saved_model_gives_the_same_losses(trained, tmp_path):
    save_model(tmp_path / "model", trained[0], SMALL, "one_key")
    (curve,) = build_predictor(*read_model(tmp_path / "model")).curves(SONGS[:1])
    assert curve.loss == pytest.approx(loss_curves(trained[0], [encode(SONGS[0], "one_key")])[0])


def test_the_search_puts_the_best_recipe_first():
    grid = {"songs": 30, "learning_rate": [1e-6, 0.03], "batch_size": [8], "sequence_length": [32]}
    results = search_grid(SONGS[:50], SONGS[50:], SMALL, grid, 1)
    assert [result["recipe"]["learning_rate"] for result in results] == [0.03, 1e-6]


def test_our_adam_takes_the_steps_of_torchs():
    ours, theirs = (torch.linspace(-1, 1, 7).requires_grad_() for _ in range(2))
    adam = Adam([ours], 0.1, (0.7, 0.98))
    reference = torch.optim.AdamW([theirs], 0.05, (0.7, 0.98), weight_decay=0.1)
    for _ in range(5):
        ours.grad, theirs.grad = (weight.detach().cos() for weight in (ours, theirs))
        adam.step(0.05)
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_an_empty_group_is_named():
    with pytest.raises(SymsegError, match="no training or no validation songs"):
        train(SONGS, [], SMALL, LstmRecipe(0.01, 8, 64), "one_key", 0, 1)
