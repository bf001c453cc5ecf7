"""Train the tracker's network. It uses a GPU if there is one."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from symseg.beats.examples import BeatExample
from symseg.beats.playing import played_excerpt
from symseg.prepare.grid import network as shape
from symseg.prepare.grid.frames import FRAME_RATE, frames_of
from symseg.prepare.grid.pulse import Pulse

_log = logging.getLogger(__name__)
_UNKNOWN = -100  # the class that torch's cross entropy passes over
_LOSS_WEIGHTS = (4.0, 6.0, 0.25, 0.25, 0.25, 0.35)
_REPORTS, _CHECKED_EXCERPTS = 10, 24
RECIPE = {
    "steps": 10_000,
    "batch": 96,
    "rate": 3e-3,
    "dropout": 0.1,
    "shares": {"asap": 30, "classical": 28, "slms": 24, "pop909": 13, "essen_kern": 5},
}


class _Batches(torch.utils.data.Dataset[tuple[torch.Tensor, torch.Tensor]]):
    """Each batch has its own seed, so the number of workers doesn't matter."""

    def __init__(self, examples: Sequence[BeatExample], settings: Mapping[str, Any]) -> None:
        self.examples, self.size, self.count = examples, settings["batch"], settings["steps"]
        corpora = np.array([example.corpus for example in examples])
        self.chances = np.sqrt([example.sounds.onset[-1] for example in examples])
        for corpus in np.unique(corpora):
            own = corpora == corpus
            self.chances[own] *= settings["shares"][corpus] / self.chances[own].sum()
        self.chances /= self.chances.sum()

    def __len__(self) -> int:
        return int(self.count)

    def __getitem__(self, step: int) -> tuple[torch.Tensor, torch.Tensor]:
        random = np.random.default_rng(step)
        chosen = random.choice(len(self.examples), self.size, p=self.chances)
        excerpts = [played_excerpt(self.examples[index], random) for index in chosen]
        cues = np.stack([frames_of(sounds, shape.WINDOW) for sounds, _ in excerpts])
        wanted = np.stack([targets_of(pulse) for _, pulse in excerpts])
        return torch.from_numpy(cues).bfloat16(), torch.from_numpy(wanted)


def targets_of(pulse: Pulse) -> np.ndarray:
    """For each frame of a window, what each of the network's heads should say."""
    wanted = np.full((shape.WINDOW, len(shape.HEADS)), _UNKNOWN, np.float32)
    wanted[:, :2] = 0
    if len(pulse.seconds) < 2:
        return wanted
    times = np.arange(shape.WINDOW) / FRAME_RATE
    beat = np.clip(np.searchsorted(pulse.seconds, times) - 1, 0, len(pulse.seconds) - 2)
    period = np.maximum(np.diff(pulse.seconds), 0.01)[beat]
    phase = (times - pulse.seconds[beat]) / period
    nearest = beat + (phase > 0.5)
    wanted[:, 0] = np.clip(1.5 - np.abs(times - pulse.seconds[nearest]) * FRAME_RATE, 0, 1)
    wanted[:, 1] = wanted[:, 0] * (pulse.numbers[nearest] == 1)

    ends = np.flatnonzero(pulse.numbers[1:] == 1)
    in_bar = np.append(pulse.numbers[ends], 0)[np.searchsorted(ends, beat)]
    period_class = np.interp(np.log(period), np.log(shape.PERIODS), range(len(shape.PERIODS)))
    through_bar = (pulse.numbers[beat] - 1 + phase) / np.maximum(in_bar, 1)
    inside = (phase >= 0) & (phase <= 1)
    wanted[inside, 2] = period_class[inside].round()
    wanted[inside, 4] = (12 * phase[inside]).round() % 12
    inside &= (in_bar > 0) & (in_bar <= shape.MOST_BEATS)
    wanted[inside, 3] = in_bar[inside] - 1
    wanted[inside, 5] = (12 * through_bar[inside]).round() % 12
    return wanted


class _Learner(torch.nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.layers = torch.nn.ModuleDict(
            {name: torch.nn.Linear(*sizes) for name, sizes in shape.LAYERS.items()}
        )
        sizes = (shape.MEMORY_INPUTS, shape.MEMORY, shape.MEMORY_LAYERS)
        self.memory = torch.nn.LSTM(*sizes, batch_first=True, bidirectional=True, dropout=dropout)

    def linear(self) -> dict[str, torch.Tensor]:
        return {name: values.t() for name, values in self.layers.named_parameters()}

    def forward(self, cues: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        """The loss of each head."""
        with torch.autocast(cues.device.type, torch.bfloat16):
            logits = shape.forward(
                self.linear(), cues.float(), torch, lambda x: self.memory(x)[0], self.dropout
            )
        losses = []
        heads = logits.float().flatten(0, 1).split(list(shape.HEADS), dim=1)
        for head, truth in zip(heads, wanted.flatten(0, 1).T, strict=True):
            if head.shape[1] == 1:
                losses.append(functional.binary_cross_entropy_with_logits(head[:, 0], truth))
            else:
                losses.append(functional.cross_entropy(head, truth.long(), reduction="none").mean())
        return torch.stack(losses)

    def arrays(self) -> dict[str, np.ndarray]:
        tensors = self.linear()
        for layer in range(shape.MEMORY_LAYERS):
            entering, returning, *biases = (
                torch.stack(
                    [getattr(self.memory, f"{part}_l{layer}{way}").t() for way in ("", "_reverse")]
                )
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            parts = {"in": entering, "on": returning, "bias": biases[0] + biases[1]}
            tensors |= {f"memory{layer}.{part}": values for part, values in parts.items()}
        return {name: values.detach().cpu().numpy() for name, values in tensors.items()}


def train_tracker(
    examples: Sequence[BeatExample], path: str | Path, settings: Mapping[str, Any], workers: int = 0
) -> None:
    """`settings` has the steps, the batch's size, the rate, the dropout and each corpus's share."""
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    training = [example for example in examples if example.split == "train"]
    checks = {
        corpus: _Batches(own, {**settings, "batch": _CHECKED_EXCERPTS})[0]
        for corpus in settings["shares"]
        if (own := [e for e in examples if (e.corpus, e.split) == (corpus, "validation")])
    }
    learner = _Learner(settings["dropout"]).to(device)
    losses_of = torch.compile(learner) if device.type == "cuda" else learner
    inner = {
        name: values.ndim == 2 and "cues" not in name and "heads" not in name
        for name, values in learner.named_parameters()
    }
    matrices, others = (
        [values for name, values in learner.named_parameters() if inner[name] == wanted]
        for wanted in (True, False)
    )
    optimizers = (
        torch.optim.Muon(
            matrices, settings["rate"], weight_decay=0.1, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(others, settings["rate"], weight_decay=0.01),
    )
    pace = partial(_pace, steps=settings["steps"])
    schedules = [torch.optim.lr_scheduler.LambdaLR(optimizer, pace) for optimizer in optimizers]
    weights = torch.tensor(_LOSS_WEIGHTS, device=device)
    batches = torch.utils.data.DataLoader(
        _Batches(training, settings), None, num_workers=workers, pin_memory=device.type == "cuda"
    )
    for step, batch in enumerate(batches, 1):
        losses = losses_of(*(part.to(device, non_blocking=True) for part in batch))
        learner.zero_grad()
        (losses @ weights).backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        if step % max(settings["steps"] // _REPORTS, 1) == 0:
            learner.eval()
            with torch.no_grad():
                held_out = {
                    corpus: round(float(learner(*(part.to(device) for part in check)) @ weights), 3)
                    for corpus, check in checks.items()
                }
                _log.info("step %d: loss %.3f, on validation %s", step, losses @ weights, held_out)
            learner.train()
    facts = {**settings, "pieces": Counter(example.corpus for example in training)}
    shape.save_network(path, learner.arrays(), facts)


def _pace(step: int, steps: int) -> float:
    return min((step + 1) / (0.02 * steps + 1), 1.0, (1 - step / steps) / 0.7)
