"""The peak memory of the thesis pipeline's jobs, on a corpus and on copies of it.

Usage: python benchmarks/sections_memory.py MIDI [--copies 1 10]

Each copy of a file gets other padding, so that it isn't a duplicate. There is one shard.
"""

import argparse
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from symseg.core.sources import find_sources

SNAKEFILE = Path(__file__).parents[1] / "Snakefile"


def measure(midi, copies, folder):
    with zipfile.ZipFile(folder / "copies.zip", "w") as archive:
        for number, source in enumerate(find_sources([midi])):
            for copy in range(copies):
                archive.writestr(f"{copy}/{number}.mid", source.data + bytes(copy))
    command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "-d", folder, "--cores", "1"]
    command += ["results/sections/own/boundaries_pelt.jsonl"]
    command += ["--config", "sections={own_midi: copies.zip, shards: 1}"]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    for log in sorted(folder.glob("logs/**/*.log")):
        print(f"{copies:3} copies", log.relative_to(folder).parts[1], log.read_text().strip())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("midi")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    args = parser.parse_args()
    for copies in args.copies:
        with tempfile.TemporaryDirectory() as folder:
            measure(args.midi, copies, Path(folder))


if __name__ == "__main__":
    main()
