"""A generated corpus in the layout of Essen's kern edition."""

import gzip
import io
import random
import tarfile

BARS = {
    "4/4": (["4", "4", "4", "4"], ["2.", "4"]),
    "2/4": (["8", "8", "4"], ["4", "4"]),
    "3/4": (["4", "8", "8", "4"], ["2", "4"]),
    "6/8": (["4", "8", "4", "8"], ["4.", "4."]),
    "3/8": (["8", "8", "8"], ["4", "8"]),
    "3/2": (["2", "2", "2"], ["1", "2"]),
}
SCALE = ["c", "d", "e", "f", "g", "a", "b", "cc", "dd", "ee"]


def kern_song(number):
    """Four to six phrases of two bars, which end on a long note and, half the time, a rest."""
    generator = random.Random(number)
    meter = list(BARS)[number % len(BARS)]
    opening, closing = BARS[meter]
    lines = [f"!!!SCT: G{number:04}", "**kern", f"*M{meter}", "*C:"]
    for _ in range(generator.randint(4, 6)):
        step = generator.randrange(len(SCALE))
        notes = []
        for duration in opening + closing:
            step = min(max(step + generator.choice([-2, -1, -1, 1, 1]), 0), len(SCALE) - 1)
            notes.append(duration + SCALE[step])
        notes[-1] = closing[-1] + "r" if generator.random() < 0.5 else notes[-1]
        notes[0], notes[-1] = "{" + notes[0], notes[-1] + "}"
        lines += [*notes[: len(opening)], "=", *notes[len(opening) :], "="]
    return "\n".join([*lines, "*-", ""])


def tar_gz(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), mtime=0)  # the same bytes in every process


def github_archives(folder, archives):
    """Writes each archive's files under one top folder, as GitHub does, and gives their paths."""
    for name, files in archives.items():
        members = {f"top/{path}": content for path, content in files.items()}
        (folder / f"{name}.tar.gz").write_bytes(tar_gz(members))
    return {name: folder / f"{name}.tar.gz" for name in archives}


def essen_archive(songs=360):
    files = {f"top/europa/song{number}.krn": kern_song(number).encode() for number in range(songs)}
    for number in range(songs, songs + 60):
        files[f"top/asia/china/han/song{number}.krn"] = kern_song(number).encode()
    files["top/europa/damaged.krn"] = b"**kern\n{4c\n4?\n*-\n"
    # Bulk that doesn't compress, so that a download has a middle to be cut in.
    files["top/cover.bin"] = random.Random(0).randbytes(300_000)
    return tar_gz(files)
