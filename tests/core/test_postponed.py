import sys

import pytest

from symseg.core.postponed import postponed


def test_a_package_is_loaded_only_on_its_first_use(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("ANSWER = 42")
    monkeypatch.syspath_prepend(tmp_path)
    with postponed("slow_to_load"):
        import slow_to_load
    assert "slow_to_load" not in sys.modules
    assert slow_to_load.ANSWER == sys.modules.pop("slow_to_load").ANSWER == 42


def test_a_missing_package_stays_missing_and_a_loaded_one_stays_itself():
    with postponed("not_installed", "pytest"):
        assert sys.modules["pytest"] is pytest
        with pytest.raises(ImportError):
            import not_installed  # noqa: F401
