import weakref

import numpy as np
import pytest

from symseg.core.spool import Spool


def test_it_reads_as_a_list_does():
    spool = Spool(["a", None])
    assert spool[0] == "a"
    spool.append([3])  # after a reading, which has moved the file's position
    assert (len(spool), spool[1], spool[-1]) == (3, None, [3])
    assert list(zip(spool, reversed(spool), strict=True)) == [("a", [3]), (None, None), ([3], "a")]
    assert not Spool()
    with pytest.raises(IndexError):
        spool[3]


def test_arrays_keep_their_layout_which_decides_how_sums_are_rounded():
    (copy,) = Spool([np.arange(6.0).reshape(2, 3).T])
    assert copy.flags.f_contiguous and copy.flags.writeable
    assert copy.tolist() == [[0, 3], [1, 4], [2, 5]]


def test_no_item_stays_in_memory():
    spool = Spool([item := np.zeros(3)])
    written, read = weakref.ref(item), weakref.ref(spool[0])
    del item
    assert written() is None and read() is None
