"""One corpus a module; see `symseg.corpora.corpus`."""
