import numpy as np
import pytest
import torch
from pianist import midi, notes

from symseg.beats import training
from symseg.beats.examples import collect_examples, read_examples, write_examples
from symseg.beats.playing import played_excerpt
from symseg.corpora.entry import Entry
from symseg.corpora.store import write_corpus
from symseg.formats.midi.reader import read_midi
from symseg.prepare.grid.frames import frames_of
from symseg.prepare.grid.network import forward, load_network


@pytest.fixture
def examples(tmp_path):
    waltz, march = (read_midi(midi(notes(beats, 40), (beats, 4))) for beats in (3, 4))
    entries = [Entry("a", waltz, split="train"), Entry("b", march, split="test")]
    write_corpus(tmp_path / "corpus", [*entries, Entry("twin", march, split="train")])
    write_examples(tmp_path / "set", collect_examples([("own", "sections", tmp_path / "corpus")]))
    return list(read_examples(tmp_path / "set"))


def test_test_pieces_and_their_twins_are_left_out(examples):
    (example,) = examples
    assert example.pulse.downbeats.tolist() == (1.5 * np.arange(40)).tolist()


def test_beats_stay_with_their_notes_however_they_are_played(examples):
    for seed in range(60):
        sounds, pulse = played_excerpt(examples[0], np.random.default_rng(seed))
        beats = pulse.seconds[(pulse.seconds > 0) & (pulse.seconds < min(sounds.onset.max(), 40))]
        assert np.median(np.abs(beats[:, None] - sounds.onset).min(axis=1)) < 0.03


def test_numpy_computes_what_torch_trained(examples, tmp_path):
    learner, cues = training._Learner(0.0), frames_of(examples[0].sounds, 128)[None]
    wanted = forward(learner.linear(), torch.tensor(cues), torch, lambda x: learner.memory(x)[0])
    assert forward(learner.arrays(), cues) == pytest.approx(wanted.detach().numpy(), abs=1e-4)

    recipe = training.RECIPE | {"steps": 1, "batch": 1, "shares": {"own": 1}}
    training.train_tracker(examples, tmp_path / "model", recipe)
    assert np.isfinite(forward(load_network(tmp_path / "model"), cues)).all()
