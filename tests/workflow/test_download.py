import hashlib
import socket

import pytest
from file_server import serving
from folk_songs import essen_archive, tar_gz

from symseg.core.errors import SymsegError
from symseg.corpora.archives import Archive, archive_digest, read_members
from symseg.corpora.download import download

DATA = essen_archive(songs=5)
DIGEST = hashlib.sha256(DATA).hexdigest()


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return tmp_path / "corpus.tar.gz"


def fetch(url, target, sha256=DIGEST):
    download(Archive("corpus.tar.gz", url, sha256), target)


def test_a_cut_connection_resumes_for_as_long_as_it_gains(target):
    with serving(DATA, ["cut"] * 5) as server:
        fetch(server.url, target)
    assert target.read_bytes() == DATA
    assert server.starts == sorted(set(server.starts))
    assert len(server.starts) == 6
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("faults", [[], ["cut"]])
def test_an_archive_that_is_called_gzip_encoded_stays_packed(target, faults):
    with serving(DATA, faults, encoding="gzip") as server:
        fetch(server.url, target)
    assert target.read_bytes() == DATA


@pytest.mark.parametrize("faults", [["cut", "ignore range"], [503], [429, "cut"]])
def test_passing_faults_are_overcome(target, faults):
    with serving(DATA, faults) as server:
        fetch(server.url, target)
    assert target.read_bytes() == DATA


@pytest.mark.parametrize(
    "leftover", [DATA, b"the start of another packing"], ids=["whole", "other"]
)
def test_what_a_killed_run_left_is_used_or_replaced(target, leftover):
    target.with_name(f"{target.name}.{DIGEST[:12]}.part").write_bytes(leftover)
    with serving(DATA) as server:
        fetch(server.url, target)
    assert server.starts[0] == len(leftover)
    assert target.read_bytes() == DATA


@pytest.mark.parametrize(
    ("faults", "sha256", "cause"),
    [
        ([404], DIGEST, "HTTP 404"),
        ([], "0" * 64, "wrong checksum"),
        (["html"], DIGEST, "HTML page"),
    ],
)
def test_a_failure_is_named_and_leaves_nothing(target, faults, sha256, cause):
    with serving(DATA, faults) as server, pytest.raises(SymsegError, match=cause) as failure:
        fetch(server.url, target, sha256)
    assert server.url in str(failure.value)
    assert len(server.starts) == 1
    assert not list(target.parent.iterdir())


def test_without_a_network_it_says_what_to_fetch_and_where_to_put_it(target):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(SymsegError, match=r"no connection.* corpus\.tar\.gz.*local_folder"):
            fetch(f"http://127.0.0.1:{closed.getsockname()[1]}/corpus.tar.gz", target)


def test_a_content_digest_ignores_the_packing_but_not_the_content(target):
    def digest(files):
        target.write_bytes(tar_gz(files))
        return archive_digest(target, ["*.krn"])

    original = digest({"one/a.krn": b"a", "one/b.krn": b"b"})
    assert digest({"two/b.krn": b"b", "two/README": b"", "two/a.krn": b"a"}) == original
    assert digest({"one/a.krn": b"a", "one/b.krn": b"c"}) != original
    assert digest({"one/a.krn": b"a"}) != original


def test_members_are_never_written_to_disk(target, monkeypatch):
    target.write_bytes(tar_gz({"top/../../outside.krn": b"x"}))
    inner = target.parent / "a" / "b"
    inner.mkdir(parents=True)
    monkeypatch.chdir(inner)
    assert [data for _, data in read_members(target, ["*.krn"])] == [b"x"]
    assert [path for path in target.parent.rglob("*") if path.is_file()] == [target]


def test_a_truncated_archive_is_refused(target):
    target.write_bytes(DATA[: len(DATA) // 2])
    with pytest.raises(SymsegError, match="not a whole"):
        archive_digest(target, ["*"])
