import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pianist import midi, notes
from projects import Project

from symseg.beats import training
from symseg.beats.examples import collect_examples, read_examples, write_examples
from symseg.beats.lessons import counter_lesson
from symseg.beats.playing import played_excerpt
from symseg.beats.recipes import RECIPES
from symseg.corpora.entry import Entry
from symseg.corpora.store import write_corpus
from symseg.formats.midi.reader import read_midi
from symseg.prepare.grid.counter import beat_cues
from symseg.prepare.grid.network import chances, for_prediction, forward, load_network
from symseg.prepare.grid.sounds import Sounds


@pytest.fixture
def examples(tmp_path):
    waltz, march = (read_midi(midi(notes(beats, 40), (beats, 4))) for beats in (3, 4))
    entries = [Entry("a", waltz, split="train"), Entry("b", march, split="test")]
    write_corpus(tmp_path / "corpus", [*entries, Entry("twin", march, split="train")])
    write_examples(tmp_path / "set", collect_examples([("own", "sections", tmp_path / "corpus")]))
    return [packed.unpacked() for packed in read_examples(tmp_path / "set")]


def test_test_pieces_and_their_twins_are_left_out(examples):
    (example,) = examples
    assert example.pulse.downbeats.tolist() == (1.5 * np.arange(40)).tolist()


def test_beats_stay_with_their_notes_however_they_are_played(examples):
    for seed in range(60):
        sounds, pulse = played_excerpt(examples[0], np.random.default_rng(seed))
        beats = pulse.seconds[(pulse.seconds > 0) & (pulse.seconds < min(sounds.onset.max(), 40))]
        assert np.median(np.abs(beats[:, None] - sounds.onset).min(axis=1)) < 0.03


def test_the_counter_is_taught_the_downbeats_at_any_level(examples):
    score, taught = examples[0]._replace(has_tempo=False), []
    for seed in range(60):
        cues, wanted = counter_lesson(score, np.random.default_rng(seed))
        assert np.isfinite(cues).all()
        gaps = np.diff(np.flatnonzero(wanted[:, 0]))
        taught.append((np.median(gaps), np.median(wanted[cues.any(axis=1), 1]) + 1))
        assert set(wanted[wanted[:, 0] == 1, 2]) <= {0, -100}
    assert taught.count((3, 3)) > 40
    assert (6, 6) in taught


@given(st.integers(-20, 20), st.lists(st.floats(0.01, 9), min_size=2, max_size=40))
def test_the_counters_cues_are_finite_and_the_same_in_any_key(transposition, gaps):
    sounds, beats = Sounds.of(read_midi(midi(notes(bars=6)))), np.cumsum(gaps)
    cues = beat_cues(sounds, beats)
    assert np.isfinite(cues).all()
    moved = sounds._replace(pitch=sounds.pitch + transposition)
    np.testing.assert_allclose(beat_cues(moved, beats), cues, atol=1e-3)


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
@pytest.mark.parametrize("steps", [20, 124])
def test_numpy_computes_what_torch_trained(recipe, steps, examples):
    shape, learner = recipe.shape, training._Learner(recipe.shape, 0.0)
    cues = recipe.lesson(examples[0], np.random.default_rng(0)).cues[:steps]
    cues = np.stack([cues, cues[::-1]])
    tensors = torch.tensor(cues)
    wanted = forward(shape, learner.linear(), tensors, torch, lambda x: learner.memory(x)[0])
    found = forward(shape, for_prediction(shape, learner.arrays()), cues)
    assert found == pytest.approx(wanted.detach().numpy(), abs=1e-4)


def test_examples_are_written_a_few_at_a_time_and_held_compressed(examples, tmp_path):
    write_examples(tmp_path / "many", examples * 300)
    assert pq.ParquetFile(tmp_path / "many").num_row_groups == 3
    *others, last = read_examples(tmp_path / "many")
    assert len(others) == 299
    assert len(last.arrays) < sum(column.nbytes for column in examples[0].sounds) / 10
    np.testing.assert_equal(last.unpacked().sounds, examples[0].sounds)
    np.testing.assert_equal(last.unpacked().pulse, examples[0].pulse)


def test_a_cpu_hears_a_batch_in_parts_and_gets_the_whole_gradient(examples, tmp_path, monkeypatch):
    recipe = RECIPES["counter"]._replace(shares={"own": 1}, steps=1, batch=5, dropout=0.0)
    heard, gradients, hear = [], [], training._Learner.forward

    def spy(learner, cues, wanted):
        heard.append(len(cues))
        return hear(learner, cues, wanted)

    def keep_gradient(weights, _):
        gradients.append(torch.cat([each.grad.flatten() for each in weights]))

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", keep_gradient)
    monkeypatch.setattr(training, "fastest_kind", lambda: torch.float32)
    monkeypatch.setattr(training._Learner, "forward", spy)
    for windows in (5, 2):
        monkeypatch.setattr(training, "_HEARD_AT_ONCE", windows * recipe.shape.window)
        training.train_network(list(read_examples(tmp_path / "set")), tmp_path / "model", recipe)
    assert heard == [5, 2, 2, 1]
    torch.testing.assert_close(*gradients)


def test_the_workflow_trains_both_networks(examples, tmp_path):
    project = Project(tmp_path / "checkout")
    project.edit("src/symseg/beats/training.py", "_EXCERPTS = 10, 96", "_EXCERPTS = 1, 1")
    project.edit(
        "workflow_scripts/train_tracker.py", "recipe, w", "recipe._replace(steps=2, batch=2), w"
    )
    stored = project.folder / "results/work/beats/examples.parquet"
    stored.parent.mkdir(parents=True)
    own = [examples[0]._replace(corpus="asap", split=split) for split in ("train", "validation")]
    write_examples(stored, own)
    targets = [f"results/shipped/beats_{name}.safetensors" for name in RECIPES]
    project.run(*targets, "--cores", 1, "--allowed-rules", "train_tracker")
    for target, recipe in zip(targets, RECIPES.values(), strict=True):
        network = load_network(project.folder / target, recipe.shape)
        cues = recipe.lesson(examples[0], np.random.default_rng(0)).cues
        assert all(np.isfinite(head).all() for head in chances(recipe.shape, network, cues))
    assert (
        "on validation {'asap'" in (project.folder / "logs/train_tracker/counter.log").read_text()
    )
