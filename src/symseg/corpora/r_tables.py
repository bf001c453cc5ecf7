"""A table from an R package's data folder."""

import lzma
from collections.abc import Collection
from typing import Any

import pandas as pd
from rdata.conversion import SimpleConverter
from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectType
from rdata.parser._xdr import ParserXDR

_HEADER = len(b"RDX2\nX\n")


class _FrugalParser(ParserXDR):
    """Equal texts share one object, which otherwise takes some 400 bytes for every cell."""

    def __init__(self, data: memoryview) -> None:
        super().__init__(data, expand_altrep=True, altrep_constructor_dict=DEFAULT_ALTREP_MAP)
        self._texts: dict[bytes | None, RObject] = {}

    def parse_int(self) -> int:
        """Several times as fast as rdata's, which goes through NumPy."""
        return int.from_bytes(self.file.read(4), signed=True)

    def parse_R_object(self, *arguments: Any, **keywords: Any) -> RObject:
        found = super().parse_R_object(*arguments, **keywords)
        is_text = found.info.type is RObjectType.CHAR
        return self._texts.setdefault(found.value, found) if is_text else found


def parse_rda(data: bytes) -> RData:
    """The file must be packed with xz."""
    return _FrugalParser(memoryview(lzma.decompress(data))[_HEADER:]).parse_all()


def read_r_table(data: bytes, columns: Collection[str]) -> pd.DataFrame:
    """These columns of the one table in an .rda file."""
    parsed = parse_rda(data)
    table = parsed.object.value[0]

    def converted(part: RObject) -> Any:
        return SimpleConverter().convert(RData(parsed.versions, parsed.extra, part))

    named = zip(converted(table.attributes)["names"], table.value, strict=True)
    return pd.DataFrame({str(name): converted(cells) for name, cells in named if name in columns})
