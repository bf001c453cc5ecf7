"""The names that users choose from. It imports nothing, so that `--help` is instant."""

TASKS = ("phrases", "sections")
DEFAULT_METHOD = "supervised"
TABLE_FORMATS = ("table", "jsonl", "csv", "parquet")
COPY_FORMATS = ("annotated", "midi", "musicxml", "kern")
FILE_FORMATS = (*COPY_FORMATS, "png", "svg", "html", "lab", "jams")
