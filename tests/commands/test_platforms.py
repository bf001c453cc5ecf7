"""The API in other programs' processes and threads, and on systems without fork."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits
from tunes import AFTER_RESTS, kern, put

import symseg
from symseg.core.weights import load_weights
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.model_file import SHIPPED, load_model, save_model

_JOB = """
import json, symseg

def job(_=None):
    found = symseg.segment_files("phrases", "in", method="rests", formats=["lab"], jobs=2)
    notes = [[boundary.note for boundary in answer.boundaries] for answer in found]
    return notes, symseg.evaluate("phrases", "in", methods=["rests"], jobs=2).scores[0].pieces
"""
_CALLERS = {
    "a script without a main guard, on a system without fork": """
import multiprocessing, os
multiprocessing.set_start_method("spawn")
del os.fork
print(json.dumps(job()))
""",
    "a spawned pool": """
if __name__ == "__main__":
    import multiprocessing
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(json.dumps(pool.apply(job)))
""",
    "a DataLoader": """
if __name__ == "__main__":
    from torch.utils.data import DataLoader
    print(json.dumps(*DataLoader([0], num_workers=1, collate_fn=job)))
""",
}


def python(folder, script, **environment):
    (folder / "script.py").write_text(script)
    command = [sys.executable, "script.py"]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, timeout=300)


@pytest.mark.parametrize("caller", _CALLERS)
def test_batches_run_inside(tmp_path, caller):
    marked = symseg.find_phrases(put(tmp_path, {"t.krn": kern()}) / "t.krn", method="rests")
    marked.save(tmp_path / "in" / "a.krn")
    marked.save(tmp_path / "in" / "b.krn")
    assert json.loads(python(tmp_path, _JOB + _CALLERS[caller])) == [[AFTER_RESTS] * 2, 2]


def test_every_thread_can_save_a_staff_picture(tmp_path):
    result = symseg.find_phrases(put(tmp_path, {"t.krn": kern()}) / "t.krn", method="rests")
    paths = [tmp_path / f"{number}.svg" for number in range(5)]
    result.save(paths[0])
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(result.save, paths[1:]))
    assert len({path.read_bytes() for path in paths}) == 1
    assert b'<use href="#E0A4"' in paths[0].read_bytes()


def test_a_method_runs_on_one_blas_thread_and_the_callers_setting_returns(tmp_path):
    def threads():
        return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    seen = []
    with threadpool_limits(2):
        path = put(tmp_path, {"t.krn": kern()}) / "t.krn"
        symseg.find_phrases(path, method=lambda _: seen.append(threads()) or [])
        assert (seen, threads()) == ([1], 2)


def test_a_model_is_loaded_once_and_again_when_its_file_changes(tmp_path, monkeypatch):
    tune, model = put(tmp_path, {"t.krn": kern()}) / "t.krn", tmp_path / "m.safetensors"
    line = load_model(SHIPPED / "phrases-supervised.safetensors", "supervised").line
    loads = []
    monkeypatch.setattr(
        "symseg.phrases.learned.model_file.load_weights",
        lambda *arguments: loads.append(arguments) or load_weights(*arguments),
    )
    confidences = []
    for temperature in (1.0, 2.75):
        save_model(PhraseModel(replace(line, temperature=temperature)), model, "supervised")
        for _ in range(3):
            result = symseg.find_phrases(tune, model=model)
        confidences.append(result.boundaries[0].confidence)
    assert len(loads) == 2 and confidences[0] != confidences[1]


def test_kernels_compile_where_no_cache_can_be_written(tmp_path):
    # With this as its only place for a cache, Numba finds none, even for root.
    script = (
        "import numpy as np; from symseg.core.decoding import marginals;"
        "print(marginals(np.ones((3, 1))).starts.round().tolist())"
    )
    settings = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert json.loads(python(tmp_path, script, **settings)) == [1, 1, 1]


_COLD_KERNEL = """
from numba.core import event
from symseg.core import time_limit
from symseg.core.compiled import compiled
from symseg.core.short_lived import claim_process

class Watch(event.Listener):
    def on_start(self, _):
        deadlines.append(time_limit._deadline)

    def on_end(self, _):
        pass

@compiled
def double(number):
    return 2 * number

deadlines = []
claim_process()
event.register("numba:compile", Watch())
time_limit.allow(200)
assert double(4) == 8 and time_limit._deadline
print(deadlines)
"""


def test_a_kernel_compiles_outside_the_time_limit(tmp_path):
    assert python(tmp_path, _COLD_KERNEL).split() == [b"[None]"]


_CALLER = """
import sys
import numpy as np
from callee import factor
from symseg.core.compiled import compiled
from symseg.core.short_lived import claim_process

@compiled
def largest(values):
    return factor() * values.max()

claim_process()
print(largest(np.arange(3)), len(largest.stats.cache_hits), "scipy.linalg" in sys.modules)
import scipy.linalg.cython_blas
"""


def test_a_cached_kernel_loads_without_scipy_and_follows_the_kernels_that_it_imports(tmp_path):
    callee = "from symseg.core.compiled import compiled\n@compiled\ndef factor(): return {}\n"
    (tmp_path / "caller.py").write_text(_CALLER)
    (tmp_path / "callee.py").write_text(callee.format(1))
    assert python(tmp_path, "import caller").split()[:2] == [b"2", b"0"]
    assert python(tmp_path, "import caller").split() == [b"2", b"1", b"False"]
    (tmp_path / "callee.py").write_text(callee.format(10))
    assert python(tmp_path, "import caller").split()[:2] == [b"20", b"0"]


_ROUNDING = """
from symseg.core.compiled import compiled, compiled_in_any_order

@compiled
def lost(small, large):
    return (small + large) - large

@compiled_in_any_order
def first_caller(small, large):
    return 2 * lost(small, large)

first_caller(1.0, 1e30)
print(lost(1.0, 1e30), "reassoc" in lost.inspect_llvm(lost.signatures[0]))
"""


def test_a_kernel_rounds_alike_whichever_kernel_called_it_first(tmp_path):
    assert python(tmp_path, _ROUNDING).split() == [b"0.0", b"False"]


def test_every_kernel_is_compiled_that_way():
    package = Path(symseg.__file__).parent
    users = [path.name for path in package.rglob("*.py") if "njit" in path.read_text("utf-8")]
    assert users == ["compiled.py"]
