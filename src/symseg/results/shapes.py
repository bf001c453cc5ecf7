"""The shape of a table of results, which CSV, Parquet and pandas share."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from symseg.core.markup import printable

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Columns = dict[str, list[Any]]


class TableShape(NamedTuple):
    name: str
    version: str  # Parquet files carry both
    types: Mapping[str, str]  # of each column, as Arrow calls them
    columns_of: Callable[[Any], Columns]  # for one piece
    rows_in_memory: int = 2048

    def schema(self) -> "pa.Schema":
        import pyarrow as pa

        fields = [(name, pa.type_for_alias(kind)) for name, kind in self.types.items()]
        return pa.schema(fields, metadata={f"symseg_{self.name}_version": self.version})

    def dataframe(self, result: Any) -> "pd.DataFrame":
        return as_dataframe(self.columns_of(result), self.types)


def as_dataframe(columns: Columns, types: Mapping[str, str]) -> "pd.DataFrame":
    """Whole numbers stay whole where some are missing."""
    import pandas as pd

    kinds = {"string": "string", "int32": "Int32", "double": "float64", "bool": "bool"}
    return pd.DataFrame({name: pd.array(columns[name], kinds[types[name]]) for name in types})


def as_text(text: str | None) -> str | None:
    return printable(text) if text else None


def as_columns(rows: list[dict[str, Any]], types: Mapping[str, str]) -> Columns:
    return {name: [row[name] for row in rows] for name in types}
