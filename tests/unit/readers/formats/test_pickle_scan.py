"""The opcode scan accepts ordinary pickles, and leaves the others to the full check."""

import pickle

import pytest

from mapengine.readers.formats.pickle_scan import has_only_common_opcodes


@pytest.mark.parametrize("protocol", [4, 5])
def test_ordinary_pickle_is_accepted_unless_truncated(protocol):
    value = {
        "strings": ["t" * length for length in range(300)],
        "pairs": [(number, 0.5) for number in range(300)],
        "others": [2**70, b"."],
    }
    content = pickle.dumps(value, protocol)
    assert has_only_common_opcodes(content)
    assert not has_only_common_opcodes(content[:-1])


def test_deeply_nested_pairs_are_not_accepted():
    assert not has_only_common_opcodes(b"\x80\x04})" + b"N\x86" * 500_000 + b"Ns.")
