"""A user's music with its phrases."""

from symseg.corpora.user import user_corpus

CORPUS = user_corpus("phrases")
