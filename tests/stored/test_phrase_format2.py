"""A phrase model of format 2, with a few random weights, and the answers that it gave then."""

import json
from pathlib import Path

import numpy as np
import pytest

import symseg

FOLDER = Path(__file__).parent / "format2"
TUNE = FOLDER.with_name("format1") / "tune.abc"


@pytest.mark.parametrize("style", ["line", "texture"])
def test_it_gives_the_same_boundaries(style):
    found = symseg.find_phrases(TUNE, model=FOLDER / "phrases.safetensors", style=style).boundaries
    answers = json.loads((FOLDER / "phrase_answers.json").read_text())[style]
    np.testing.assert_allclose([(b.quarter, b.confidence) for b in found], answers, atol=1e-3)
