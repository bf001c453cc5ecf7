"""The XML document in a MusicXML file, compressed or not."""

import io
import re
import xml.etree.ElementTree as ET
import zipfile

from symseg.core.errors import UnreadableError
from symseg.core.limits import (
    MAX_BARS,
    MAX_NOTES,
    MAX_UNPACKED_BYTES,
    MAX_XML_ELEMENTS,
    check_limit,
)
from symseg.core.sources import READ_FAULTS, open_zip_member
from symseg.core.text import decode

_CONTAINER = "META-INF/container.xml"
_NOT_SCORES = ("META-INF/", "__MACOSX/")
# XML forbids these, but text that was pasted into a notation program brings them along.
_CONTROL_CHARACTERS = [chr(code) for code in range(32) if chr(code) not in "\t\n\r"]
_INDENTATION = re.compile(r">\r?\n[ \t]*+<")


def is_compressed(data: bytes) -> bool:
    return data.startswith(b"PK")


def score_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """The score in an .mxl file: the first that its container names, or else the first there is.

    A name with accents is often in one encoding in the container, and in another in the archive.
    """
    names, named = archive.namelist(), []
    if _CONTAINER in names:
        container = parse_xml(decode(_unpack(archive, archive.getinfo(_CONTAINER))))
        named = [file.get("full-path", "") for file in container.iterfind(".//{*}rootfile")]
    named = [name for name in named[:1] if name in names] or [
        name
        for name in names
        if name.lower().endswith((".xml", ".musicxml")) and not name.startswith(_NOT_SCORES)
    ]
    if not named:
        raise UnreadableError("it holds no score")
    return archive.getinfo(named[0])


def score_text(data: bytes) -> str:
    if is_compressed(data):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                data = _unpack(archive, score_member(archive))
        except READ_FAULTS as error:
            raise UnreadableError(f"compressed MusicXML: {error}") from error
    text = decode(data)
    for character in _CONTROL_CHARACTERS:  # several times as fast as one pattern
        text = text.replace(character, "") if character in text else text
    text = text.lstrip()
    # Counted on the text, since the tree takes ten times its time and memory.
    if len(text) > MAX_NOTES * len("<pitch"):
        check_limit(text.count("<pitch"), MAX_NOTES, "notes")
    check_limit(text.count("</measure>", 0, text.find("</part>")), MAX_BARS, "bars")
    return text


def parse_xml(text: str) -> ET.Element:
    """No entity or DTD is fetched."""
    if len(text) > MAX_XML_ELEMENTS:
        check_limit(text.count("<") - text.count("</"), MAX_XML_ELEMENTS, "XML elements")
    if "<!ENTITY" in text:
        raise UnreadableError("it defines XML entities, which MusicXML doesn't use")
    try:
        root = ET.fromstring(text)
    except ET.ParseError as error:
        raise UnreadableError(f"cut short, or not well-formed XML: {error}") from None
    if root.tag.startswith("{"):  # MusicXML has no namespace, but some programs give it one
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    return root


def parse_unindented(text: str) -> ET.Element:
    """Without the line breaks between tags, on which the parser would spend half of its time."""
    try:
        return parse_xml(_INDENTATION.sub("><", text))
    except UnreadableError:
        return parse_xml(text)  # for a message that names the file's own line


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with open_zip_member(archive, member, MAX_UNPACKED_BYTES) as file:
        return file.read(member.file_size + 1)


def packed_like(original: bytes, score: bytes) -> bytes:
    """Compressed if the original is, with its other members."""
    if not is_compressed(original):
        return score
    try:
        return _repacked(original, score)
    except READ_FAULTS as error:  # in a member that reading the score didn't touch
        raise UnreadableError(f"compressed MusicXML: {error}") from error


def _repacked(original: bytes, score: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(original)) as old, zipfile.ZipFile(buffer, "w") as new:
        check_limit(
            sum(member.file_size for member in old.infolist()), MAX_UNPACKED_BYTES, "bytes unpacked"
        )
        replaced = score_member(old)
        for member in old.infolist():
            new.writestr(member, score if member is replaced else old.read(member))
    return buffer.getvalue()
