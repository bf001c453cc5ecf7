import pytest
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.markup import printable
from symseg.core.text import decode, encode_like

TITLE = "T:O\u2019Carolan \u2013 Fl\u00fbte, \u0152uvre\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_in_every_encoding_and_an_edit_keeps_the_encoding(encoding):
    assert decode(TITLE.encode(encoding)) == TITLE
    assert encode_like(TITLE.encode(encoding), TITLE + "K:C") == (TITLE + "K:C").encode(encoding)


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("ISO-8859-2", "iso8859-2"), ("UTF-16", "utf-8"), ("nonsense", "utf-8")],
)
def test_xml_is_read_in_the_encoding_that_it_declares_unless_it_is_utf8(declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?><a>Dvo\u0159\u00e1k</a>'
    assert decode(text.encode(actual)) == text


@given(st.binary(max_size=40))
def test_no_byte_is_lost(data):
    assert encode_like(data, decode(data)) == data


def test_a_file_name_that_is_not_utf8_is_printed_with_its_letters():
    assert printable("M\udce9lodie \udc96 1.mid") == "M\u00e9lodie \u2013 1.mid"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"])
def test_empty_text_is_no_fault(data, caplog):
    assert (decode(data), caplog.text) == ("", "")


@pytest.mark.parametrize("field", ["I:", "%%"])
@pytest.mark.parametrize("actual", ["iso-8859-2", "utf-8"])
def test_abc_is_read_in_the_charset_that_it_declares_unless_it_is_utf8(field, actual):
    text = f"{field}abc-charset iso-8859-2\nX:1\nT:Dvořák, Łódź\n"
    assert decode(text.encode(actual)) == text
    assert encode_like(text.encode(actual), text + "ř") == (text + "ř").encode(actual)
