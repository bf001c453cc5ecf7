"""The Muon optimiser: momentum whose steps are made orthogonal, for the hidden layers.

torch's own always works in bfloat16, which is slow on many processors.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ITERATIONS = 5
_ADAM_STEP_SIZE = 0.2  # the root mean square of a typical Adam step, so that both share a rate


class Muon:
    def __init__(
        self,
        matrices: Iterable[torch.Tensor],
        weight_decay: float,
        kind: torch.dtype = torch.float32,
    ) -> None:
        self._kind = kind
        self._weight_decay = weight_decay
        self._by_shape = defaultdict(list)
        for matrix in matrices:
            self._by_shape[matrix.shape].append(matrix)
        self._momentum = dict.fromkeys(self._by_shape, torch.zeros(()))

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for shape, matrices in self._by_shape.items():
            gradient = torch.stack([matrix.grad for matrix in matrices if matrix.grad is not None])
            momentum = self._momentum[shape] = _MOMENTUM * self._momentum[shape] + gradient
            steps = _orthogonal((gradient + _MOMENTUM * momentum).to(self._kind))
            for matrix, step in zip(matrices, steps, strict=True):
                matrix.mul_(1 - rate * self._weight_decay)
                matrix.sub_(step, alpha=rate * _ADAM_STEP_SIZE * max(shape) ** 0.5)


def _orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    """The same singular vectors, with every singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    a, b, c = _NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        matrices = a * matrices + (b * gram + c * gram @ gram) @ matrices
    return matrices
