"""The names that users choose from. It imports nothing, so that `--help` is instant."""

TASKS = ("phrases", "sections")
LEVEL_NAMES = ("sections", "subsections", "phrases")
ANALYSIS = "analysis"  # all levels at once, in the names of files
DEFAULT_METHOD = "supervised"
MIDI_SUFFIXES = (".mid", ".midi", ".kar", ".rmi")
LINE, TEXTURE = STYLES = ("line", "texture")  # whose phrases are sought
