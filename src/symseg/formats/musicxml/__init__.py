"""MusicXML, plain or compressed."""
