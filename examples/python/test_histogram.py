"""Run with `classert run -- python3 -m pytest`. Any unexpected fault fails the run."""

from histogram import Histogram
from kernel_faults import expect_fault


def test_values_fall_into_their_bins() -> None:
    assert Histogram()([0, 4, 5, 9, 9], limit=10, bins=2) == [2, 3]


def test_a_value_at_the_limit_fails_the_assertion() -> None:
    histogram = Histogram()

    with expect_fault("assert", "value < limit") as faults:
        histogram([3, 10, 7], limit=10, bins=2)

    (fault,) = faults
    assert fault.file.endswith("histogram.cl")
    assert (fault.function, fault.count, fault.global_id) == ("bin_of", 1, (1, 0, 0))
    assert "value = 10" in fault.text
