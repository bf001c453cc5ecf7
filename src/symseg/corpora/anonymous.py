"""A piece without the words from which a method could tell its answer."""

from dataclasses import replace

from symseg.piece import Piece


def without_names(piece: Piece) -> Piece:
    return replace(piece, title="", tracks=tuple(part._replace(name="") for part in piece.tracks))
