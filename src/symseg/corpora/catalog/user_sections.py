"""A user's music with its sections."""

from symseg.corpora.user import user_corpus

CORPUS = user_corpus("sections")
