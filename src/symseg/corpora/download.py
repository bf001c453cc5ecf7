"""Fetch an archive. It gets its name only once it is whole and verified."""

from http import HTTPStatus
from pathlib import Path

import requests
import tenacity
import urllib3
from tqdm import tqdm

from symseg.core.errors import SymsegError
from symseg.corpora.archives import Archive, VerificationError, verify

_TIMEOUTS = (5, 60)  # seconds to connect, and to wait for more data
_ATTEMPTS_WITHOUT_PROGRESS = 3
_CHUNK_BYTES = 1 << 14
_NETWORK_FAULTS = (requests.RequestException, urllib3.exceptions.HTTPError)


def download(archive: Archive, target: Path) -> None:
    # Snakemake doesn't know this file, so it outlives a killed job. The digest in its name
    # keeps the start of one version from being joined to the end of another.
    partial = target.with_name(f"{target.name}.{archive.sha256[:12]}.part")
    try:
        resumed = partial.exists()
        try:
            _fetch_verified(archive, partial)
        except VerificationError:
            if not resumed:
                raise
            # An archive that is packed on request may have changed between the two halves.
            _fetch_verified(archive, partial)
    except (*_NETWORK_FAULTS, SymsegError) as error:
        raise SymsegError(
            f"can't download {archive.url}: {_cause(error)}. Fetch it yourself, save it in a "
            f"folder as {archive.file}, and set data.local_folder to that folder."
        ) from error
    partial.replace(target)


def _fetch_verified(archive: Archive, partial: Path) -> None:
    while True:
        before = _size(partial)
        try:
            _fetch_rest(archive.url, partial)
            break
        except _NETWORK_FAULTS:
            if _size(partial) <= before:
                raise
    try:
        verify(archive, partial)
    except VerificationError:
        partial.unlink()
        raise


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
    return isinstance(error, _NETWORK_FAULTS)


@tenacity.retry(
    retry=tenacity.retry_if_exception(_is_transient),
    stop=tenacity.stop_after_attempt(_ATTEMPTS_WITHOUT_PROGRESS),
    wait=tenacity.wait_exponential(0.5),
    reraise=True,
)
def _fetch_rest(url: str, partial: Path) -> None:
    start = _size(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUTS) as response:
        if start and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # everything is here already
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise SymsegError("the server sent an HTML page instead of the archive")
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            start = 0
        length = response.headers.get("Content-Length")
        total = start + int(length) if length else None
        name = url.rpartition("/")[2]
        progress = tqdm(desc=name, initial=start, total=total, unit="B", unit_scale=True)
        with progress, partial.open("ab" if start else "wb") as file:
            # Some servers call a .tar.gz "Content-Encoding: gzip", and it must stay packed.
            for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=False):
                progress.update(file.write(chunk))


def _cause(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP {error.response.status_code} {error.response.reason}"
    if isinstance(
        error, requests.ConnectionError | requests.Timeout | urllib3.exceptions.HTTPError
    ):
        return "no connection to the server"
    return str(error)
