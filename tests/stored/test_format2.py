"""A section model of format 2, with tiny random networks, and the answers that it gave then."""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest

import symseg

FOLDER = Path(__file__).parent / "format2"


def test_a_section_model(tmp_path):
    model = tmp_path / "model.safetensors"
    model.write_bytes(lzma.decompress((FOLDER / "sections.safetensors.xz").read_bytes()))
    found = symseg.find_sections(FOLDER.with_name("format1") / "tune.abc", model=model).boundaries
    wanted = json.loads((FOLDER / "answers.json").read_text())["sections"]
    assert np.array([(b.quarter, b.confidence) for b in found]) == pytest.approx(
        np.array(wanted), abs=1e-3
    )
