"""Dropout whose masks are slices of one long mask, which costs far less than drawing each."""

from collections.abc import Callable

import numpy as np
import torch

_MASK_LENGTH = 1 << 21  # more than any batch has states


def sliced_dropout(
    rate: float, kind: torch.dtype, generator: np.random.Generator
) -> Callable[[torch.Tensor], torch.Tensor]:
    mask = torch.tensor((generator.random(_MASK_LENGTH) > rate) / (1 - rate)).to(kind)

    def drop(values: torch.Tensor) -> torch.Tensor:
        offset = int(generator.integers(len(mask) - values.numel()))
        return values * mask[offset : offset + values.numel()].view(values.shape)

    return drop
