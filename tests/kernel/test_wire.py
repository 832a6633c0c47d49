import gc
import tracemalloc

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from nbviva.kernel import wire

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(
    scalars | st.binary() | st.complex_numbers(allow_nan=False),
    lambda parts: st.lists(parts) | st.tuples(parts, parts) | st.dictionaries(scalars, parts),
    max_leaves=12,
)
words = "array int list set dict complex handle generator series table <f8 |O"
tags = st.sampled_from(words.split())
trees = st.recursive(tags | st.integers(-1, 2**40) | st.floats(), st.lists, max_leaves=12)


def framed(tree, rest=b""):
    packed = msgspec.msgpack.encode(tree)
    return wire.LENGTH.pack(len(packed)) + packed + rest


def decodes_or_is_refused(message):
    try:
        value = wire.decode(message)
    except wire.WireError:
        return True
    return wire.encode(value)  # it holds nothing but data


@given(values)
def test_a_value_crosses_unchanged(value):
    crossed = wire.decode(wire.encode(value))
    assert (type(crossed), crossed) == (type(value), value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_crosses_unchanged(array):
    crossed = wire.decode(wire.encode(array.T))
    assert (crossed.shape, crossed.dtype) == (array.T.shape, array.dtype)
    assert crossed.tobytes() == array.T.tobytes()


def test_a_crossing_leaves_no_copy_for_the_garbage_collector():
    array = np.ones(10**6)
    gc.disable()
    tracemalloc.start()
    try:
        wire.decode(wire.encode([array]))
        assert tracemalloc.get_traced_memory()[0] < array.nbytes / 10
    finally:
        tracemalloc.stop()
        gc.enable()


def test_a_table_crosses_with_its_labels():
    table = pd.DataFrame({"n": [1, 2], "x": [0.5, 1.5]}, pd.Index([7, 9], name="cluster"))
    pd.testing.assert_frame_equal(wire.decode(wire.encode(table)), table)


@given(st.binary() | st.builds(framed, st.tuples(tags, trees, trees), st.binary()))
def test_any_bytes_give_data_or_a_refusal(message):
    assert decodes_or_is_refused(message)


@given(st.data())
def test_a_damaged_message_gives_data_or_a_refusal(data):
    message = bytearray(wire.encode({"w": np.eye(2), "rows": [(1, "a"), {2.5}]}))
    message[data.draw(st.integers(0, len(message) - 1))] = data.draw(st.integers(0, 255))
    assert decodes_or_is_refused(message[: data.draw(st.integers(len(message) - 9, len(message)))])


@pytest.mark.parametrize(
    "tree",
    [
        ["array", "|O8", [1]],
        ["array", "<f8", [2]],
        ["array", "<f8", [-1]],
        ["array", "<f8", [True]],
        ["array", "<f8", [10**12, 0]],
        ["array", "<f8", [[1]]],
        ["int", "f" * 10**5],
        {"a": 1},
    ],
)
def test_what_claims_more_than_it_brings_is_refused(tree):
    with pytest.raises(wire.WireError):
        wire.decode(framed(tree, bytes(8)))
