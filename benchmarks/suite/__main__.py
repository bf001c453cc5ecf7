"""Time every method, reader and writer, through the command line, the API and the workflow.

Usage: python -m benchmarks.suite [PART...] [--midi PATH...] [--scale 0.2]

It needs no corpus. Without PART it runs all but `release`, `cold-make` and `large`.
"""

import os

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # before NumPy is imported
    os.environ[variable] = "1"

import argparse  # noqa: E402
import sys  # noqa: E402
import tempfile  # noqa: E402
from pathlib import Path  # noqa: E402

from benchmarks.suite import cold_make, features, large_corpus, limits, peers, release, scaling  # noqa: E402
from benchmarks.suite.inputs import Inputs  # noqa: E402

PARTS = {
    "startup": scaling.startup,
    "commands": features.through_commands,
    "api": features.through_api,
    "workflow": scaling.workflow,
    "files": scaling.files,
    "cores": scaling.cores,
    "workflow-cores": scaling.workflow_cores,
    "limits": limits.limits,
    "peers": peers.peers,
    "release": release.release,
    "cold-make": cold_make.cold_make,
    "large": large_corpus.large_corpus,
}
_BESIDE_A_RELEASE = ("release", "cold-make")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.suite", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--midi", nargs="+", default=[], help="folders or archives of songs")
    parser.add_argument("--kern", help="Essen's kern archive, for `peers` and `release`")
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--scores", nargs="+", default=[], help="MusicXML, for `release`")
    parser.add_argument("--turns", type=int, default=3, help="for `release`")
    parser.add_argument("--ensemble", help="a model from the workflow, to time that method too")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of files")
    parser.add_argument("--only", default="", help="a pattern for the rows of a part")
    parser.add_argument("--jobs", type=int, default=1, help="for `large` and `cold-make`")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part '{unknown.pop()}'; choose from {', '.join(PARTS)}")
    has_release = args.release and (args.release / "src/symseg").is_dir()
    if (needing := set(args.parts) & set(_BESIDE_A_RELEASE)) and not has_release:
        parser.error(f"`{min(needing)}` needs --release, with the folder of an earlier checkout")
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder), args.midi)
        for part in args.parts or [
            part for part in PARTS if part not in (*_BESIDE_A_RELEASE, "large")
        ]:
            print(f"\n== {part}")
            PARTS[part](inputs, args)


if __name__ == "__main__":
    main()
