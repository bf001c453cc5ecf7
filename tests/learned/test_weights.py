import pickle

import numpy as np
import pytest
from safetensors.numpy import save

from symseg.core.errors import SymsegError
from symseg.core.weights import load_weights, save_weights

ARRAYS = {"matrix": np.arange(6.0).reshape(2, 3).T, "count": np.array(3)}


def test_a_model_comes_back_as_saved_and_in_the_same_bytes(tmp_path):
    save_weights(tmp_path / "a", "toy", 1, ARRAYS, {"x": 1, "y": [2]})
    save_weights(tmp_path / "b", "toy", 1, dict(reversed(ARRAYS.items())), {"y": [2], "x": 1})
    arrays, settings = load_weights(tmp_path / "a", "toy", 1)
    assert settings == {"x": 1, "y": [2]}
    np.testing.assert_equal(arrays, ARRAYS)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("kind", "version", "cause"),
    [("other", 1, "for 'toy', not for 'other'"), ("toy", 2, "format 1")],
)
def test_another_kind_or_version_is_refused(tmp_path, kind, version, cause):
    save_weights(tmp_path / "model", "toy", 1, ARRAYS)
    with pytest.raises(SymsegError, match=cause):
        load_weights(tmp_path / "model", kind, version)


@pytest.mark.parametrize("content", [b"", pickle.dumps([1]), save({"a": np.zeros(2)})])
def test_other_files_are_refused_by_name(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(SymsegError, match="model: not a symseg model"):
        load_weights(tmp_path / "model", "toy", 1)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(SymsegError, match="no such model file"):
        load_weights(tmp_path / "absent", "toy", 1)
    with pytest.raises(SymsegError, match="can't be read"):
        load_weights(tmp_path, "toy", 1)
