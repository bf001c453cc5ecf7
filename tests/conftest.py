import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]
# `make test` hands out whole files, in order. These would leave a core idle if they came last.
LONGEST_FILES = ("test_reruns.py", "test_reuse.py", "test_slurm.py", "test_architecture.py")


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST_FILES)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def local_data():
    """The folder with the real corpora's archives, which may not be redistributed."""
    folder = Path(os.environ.get("SYMSEG_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the real corpora: set SYMSEG_TEST_DATA to their folder")
    return folder
