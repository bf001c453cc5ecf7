"""Keep a library from loading, as it starts, packages that we give it no cause to use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def postponed(*packages: str) -> Iterator[None]:
    """What imports one of these here gets a stand-in, which loads it on first use."""
    stand_ins = {name: _StandIn(name) for name in packages if name not in sys.modules}
    sys.modules.update({name: own for name, own in stand_ins.items() if find_spec(name)})
    try:
        yield
    finally:
        for stand_in in stand_ins.values():
            stand_in.withdraw()
