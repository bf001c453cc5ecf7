"""The kind of number in which networks train."""

import torch


def fastest_kind() -> torch.dtype:
    """On this processor. Where bfloat16 isn't native, it is far slower than float32."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
