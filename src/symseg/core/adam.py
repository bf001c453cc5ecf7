"""torch's fused AdamW, without its class, whose first use imports the compiler for a second."""

from collections.abc import Iterable

import torch
from torch.optim.adamw import adamw


class Adam:
    def __init__(
        self,
        weights: Iterable[torch.Tensor],
        weight_decay: float = 0.0,
        betas: tuple[float, float] = (0.9, 0.999),
    ) -> None:
        self._weights = list(weights)
        self._weight_decay, self._betas = weight_decay, betas
        self._means, self._squares = (list(map(torch.zeros_like, self._weights)) for _ in betas)
        self._steps = [torch.zeros((), device=weight.device) for weight in self._weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Every weight must have a gradient."""
        adamw(
            self._weights,
            [weight.grad for weight in self._weights if weight.grad is not None],
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=self._betas[0],
            beta2=self._betas[1],
            lr=rate,
            weight_decay=self._weight_decay,
            eps=1e-8,
            maximize=False,
        )
