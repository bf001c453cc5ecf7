"""Train the tracker's networks. It uses a GPU if there is one."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from symseg.beats.examples import PackedExample
from symseg.beats.recipes import BeatRecipe
from symseg.core.adam import Adam
from symseg.core.muon import Muon
from symseg.core.precision import fastest_kind
from symseg.prepare.grid.network import MEMORY_LAYERS, NetworkShape, forward, save_network

_log = logging.getLogger(__name__)
_REPORTS, _CHECKED_EXCERPTS = 10, 96
# The frames or beats that a CPU hears at once. A whole batch of the tracker's would take 3 GB.
_HEARD_AT_ONCE = 4096

_Batch = tuple[torch.Tensor, torch.Tensor]  # the cues, and what each head should say


class _Batches(torch.utils.data.Dataset[_Batch]):
    """Each batch has its own seed, so the number of workers doesn't matter."""

    def __init__(self, examples: Sequence[PackedExample], recipe: BeatRecipe) -> None:
        self.examples, self.recipe = examples, recipe
        corpora = np.array([example.corpus for example in examples])
        seconds, works = [], []
        for example in map(PackedExample.unpacked, examples):
            seconds.append(example.sounds.onset[-1])
            works.append((example.corpus, len(example.pulse.seconds)))
        self.chances = np.sqrt(seconds)
        if recipe.by_work:  # the performances of one work have the same number of beats
            played = Counter(work for work in works if work[0] == "asap")
            self.chances /= [played.get(work, 1) ** 0.75 for work in works]
        for corpus in np.unique(corpora):
            own = corpora == corpus
            self.chances[own] *= recipe.shares[corpus] / self.chances[own].sum()
        self.chances /= self.chances.sum()

    def __len__(self) -> int:
        return self.recipe.steps

    def __getitem__(self, step: int) -> _Batch:
        random = np.random.default_rng(step)
        chosen = random.choice(len(self.examples), self.recipe.batch, p=self.chances)
        lessons = [self.recipe.lesson(self.examples[index].unpacked(), random) for index in chosen]
        cues, wanted = map(np.stack, zip(*lessons, strict=True))
        return torch.from_numpy(cues).bfloat16(), torch.from_numpy(wanted)


class _Learner(torch.nn.Module):
    def __init__(self, shape: NetworkShape, dropout: float) -> None:
        super().__init__()
        self.shape = shape
        self.dropout = torch.nn.Dropout(dropout)
        self.layers = torch.nn.ModuleDict(
            {name: torch.nn.Linear(*sizes) for name, sizes in shape.layers.items()}
        )
        sizes = (shape.memory_inputs, shape.memory, MEMORY_LAYERS)
        self.memory = torch.nn.LSTM(*sizes, batch_first=True, bidirectional=True, dropout=dropout)

    def linear(self) -> dict[str, torch.Tensor]:
        return {name: values.t() for name, values in self.layers.named_parameters()}

    def forward(self, cues: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        """The loss of each head."""
        is_reduced = _kind_on(cues.device) == torch.bfloat16
        with torch.autocast(cues.device.type, torch.bfloat16, enabled=is_reduced):
            logits = forward(
                self.shape,
                self.linear(),
                cues.float(),
                torch,
                lambda x: self.memory(x)[0],
                self.dropout,
            )
        losses = []
        heads = logits.float().flatten(0, 1).split(list(self.shape.heads), dim=1)
        for head, truth in zip(heads, wanted.flatten(0, 1).T, strict=True):
            if head.shape[1] == 1:
                losses.append(functional.binary_cross_entropy_with_logits(head[:, 0], truth))
            else:
                losses.append(functional.cross_entropy(head, truth.long(), reduction="none").mean())
        return torch.stack(losses)

    def arrays(self) -> dict[str, np.ndarray]:
        tensors = self.linear()
        for layer in range(MEMORY_LAYERS):
            entering, returning, *biases = (
                torch.stack(
                    [getattr(self.memory, f"{part}_l{layer}{way}").t() for way in ("", "_reverse")]
                )
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            parts = {"in": entering, "on": returning, "bias": biases[0] + biases[1]}
            tensors |= {f"memory{layer}.{part}": values for part, values in parts.items()}
        return {name: values.detach().cpu().numpy() for name, values in tensors.items()}


def train_network(
    examples: Sequence[PackedExample], path: str | Path, recipe: BeatRecipe, workers: int = 0
) -> None:
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    training = [example for example in examples if example.split == "train"]
    checks = {
        corpus: _Batches(own, recipe._replace(batch=_CHECKED_EXCERPTS))
        for corpus in recipe.shares
        if (own := [e for e in examples if (e.corpus, e.split) == (corpus, "validation")])
    }
    learner = _Learner(recipe.shape, recipe.dropout).to(device)
    compiled = torch.compile(learner) if device.type == "cuda" else learner
    optimizers = _optimizers(learner, _kind_on(device))
    weights = torch.tensor(recipe.loss_weights, device=device)
    batches = torch.utils.data.DataLoader(
        _Batches(training, recipe), None, num_workers=workers, pin_memory=device.type == "cuda"
    )

    def loss_in_parts(losses_of: Callable[..., Any], batch: _Batch) -> Iterator[torch.Tensor]:
        """Their sum is the batch's loss, and their gradients add up to its gradient."""
        windows = len(batch[0])
        size = windows if device.type == "cuda" else _HEARD_AT_ONCE // recipe.shape.window
        for part in zip(*(tensor.split(size) for tensor in batch), strict=True):
            losses = losses_of(*(tensor.to(device, non_blocking=True) for tensor in part))
            yield losses @ weights * (len(part[0]) / windows)

    for step, batch in enumerate(batches, 1):
        learner.zero_grad()
        loss = torch.zeros((), device=device)
        for share in loss_in_parts(compiled, batch):
            share.backward()
            loss += share.detach()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.step(recipe.rate * _pace(step - 1, recipe.steps))
        if step % max(recipe.steps // _REPORTS, 1) == 0:
            learner.eval()
            with torch.no_grad():
                held_out = {
                    corpus: round(float(sum(loss_in_parts(learner, check[0]))), 3)
                    for corpus, check in checks.items()
                }
                _log.info("step %d: loss %.3f, on validation %s", step, loss, held_out)
            learner.train()
    facts = {
        name: getattr(recipe, name) for name in ("steps", "batch", "rate", "dropout", "shares")
    }
    facts["pieces"] = Counter(example.corpus for example in training)
    save_network(path, recipe.shape, learner.arrays(), facts)


def _kind_on(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if device.type == "cuda" else fastest_kind()


def _optimizers(learner: _Learner, kind: torch.dtype) -> tuple[Muon, Adam]:
    """Muon takes the matrices between the first layer and the heads."""
    hidden, others = [], []
    for name, values in learner.named_parameters():
        if values.ndim == 2 and "cues" not in name and "heads" not in name:
            hidden.append(values)
        else:
            others.append(values)
    return Muon(hidden, weight_decay=0.1, kind=kind), Adam(others, weight_decay=0.01)


def _pace(step: int, steps: int) -> float:
    return min((step + 1) / (0.02 * steps + 1), 1.0, (1 - step / steps) / 0.7)
