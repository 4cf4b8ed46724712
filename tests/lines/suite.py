"""A user's tests. Those with "guilty" in their names must fail, and the others pass."""

import os

import classert
import numpy as np
import pyopencl as cl
import pytest

SOURCE = """
kernel void poke(global int *a, int at, int divisor)
{
    a[at] = 1;  // @kernel
    a[0] = at / divisor;
}
"""
UNCHECKED = """
kernel void inner(global int *a) { constant int one = 1; *a = one; }
kernel void outer(global int *a) { inner(a); }
"""

platform, _, number = os.environ.get("CLASSERT_DEVICE", "0").partition(":")
context = cl.Context(
    [cl.get_platforms()[int(platform)].get_devices()[int(number or 0)]]
)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, SOURCE).build().poke
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 16)
unchecked = cl.Program(context, UNCHECKED).build().outer


def poke(at, divisor=1):
    kernel(queue, (1,), None, buffer, np.int32(at), np.int32(divisor))


@pytest.fixture
def bad_ending():
    yield
    poke(4)


def test_guilty_and_does_not_wait():
    kernel(queue, (1,), None, buffer, np.int32(4), np.int32(1))  # @no_wait


def test_waits_after_it():
    poke(0)
    queue.finish()


def test_guilty_before_the_block():
    for at in (4, 5):
        poke(at)
        with classert.expect_fault("bounds") as faults:
            poke(9)
        assert [fault.message for fault in faults] == ["out-of-bounds write: a[9]"]


def test_guilty_of_the_same_again():
    poke(4)
    queue.finish()


def test_guilty_of_no_fault():
    with classert.expect_fault("bounds"):
        poke(0)


def test_guilty_in_teardown(bad_ending):
    poke(0)


def test_expects_no_checks():
    with classert.expect_fault("unchecked"):
        unchecked(queue, (1,), None, buffer)


def test_guilty_of_no_checks():
    unchecked(queue, (1,), None, buffer)


def test_guilty_of_no_checks_after_the_block():
    test_expects_no_checks()
    unchecked(queue, (1,), None, buffer)


def test_blocks_nest():
    with classert.expect_fault("bounds") as outer:
        with classert.expect_fault("division") as inner:
            poke(5, divisor=0)
        poke(6)
    assert [fault.kind for fault in inner] == ["division"]
    assert [fault.message[-4:] for fault in outer] == ["a[5]", "a[6]"]
    assert outer[0].label == "test_suite.py::test_blocks_nest"
    assert outer[0].host_file == "test_suite.py"
