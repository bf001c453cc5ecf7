"""One beat method a module; see `symseg.methods`."""
