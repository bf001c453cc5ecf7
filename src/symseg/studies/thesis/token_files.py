"""Tokens as Parquet: a row for each piece of a corpus shard, in the same order."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from symseg.core.errors import SymsegError
from symseg.core.list_columns import row_arrays
from symseg.corpora.entry import Entry
from symseg.corpora.store import Shard, read_corpus
from symseg.sections.thesis.tokenizers import Tokenizer
from symseg.sections.thesis.tokens import TOKEN_TYPES, Tokens

_VERSION = {b"symseg_tokens_version": b"1"}
_ROWS_IN_MEMORY = 64
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "note": pa.list_(pa.int64()),
        **dict.fromkeys(TOKEN_TYPES, pa.list_(pa.int16())),
    },
    metadata=_VERSION,
)


def write_tokens(path: str | Path, shard: str | Path | Shard, tokenize: Tokenizer) -> None:
    rows = (_row(entry.id, tokenize(entry.piece)) for entry in read_corpus(shard))
    with pq.ParquetWriter(path, _SCHEMA, compression="zstd", write_statistics=False) as writer:
        while chunk := list(islice(rows, _ROWS_IN_MEMORY)):
            writer.write_table(pa.Table.from_pylist(chunk, _SCHEMA))


def _row(name: str, tokens: Tokens) -> dict[str, object]:
    ids, notes = tokens
    return {"id": name, "note": notes, **dict(zip(TOKEN_TYPES, ids.T.copy(), strict=True))}


def read_tokenized(shard: str | Path | Shard, path: str | Path) -> Iterator[tuple[Entry, Tokens]]:
    """Each entry of a shard with its stored tokens."""
    return zip(read_corpus(shard), _read_tokens(path), strict=True)


def read_all_tokenized(corpus: str | Path, paths: Iterable[str]) -> Iterator[tuple[Entry, Tokens]]:
    """`paths` has the tokens of every shard, in order."""
    return zip(read_corpus(corpus), chain.from_iterable(map(_read_tokens, paths)), strict=True)


def _read_tokens(path: str | Path) -> Iterator[Tokens]:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        if file.schema_arrow.metadata != _VERSION:
            raise SymsegError(f"{path}: not a token file of this version of symseg")
        for group in range(file.num_row_groups):
            table = file.read_row_group(group, use_threads=False)
            columns = [row_arrays(table[name]) for name in ("note", *TOKEN_TYPES)]
            for notes, *ids in zip(*columns, strict=True):
                yield Tokens(np.column_stack(ids), notes)
