"""With this folder on PYTHONPATH, torch reports a processor without bfloat16.

It waits for torch to be imported, so a process that has no need of torch pays nothing.
"""

import sys
from importlib.machinery import PathFinder, SourceFileLoader


class _Loader(SourceFileLoader):
    def exec_module(self, module):
        super().exec_module(module)
        module._is_avx512_bf16_supported = lambda: False


class _Finder:
    @staticmethod
    def find_spec(name, path, target=None):
        if name != "torch.cpu":
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = _Loader(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder)
