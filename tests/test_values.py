"""`immutable` makes the class that `dataclass(frozen=True)` would."""

from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from denominator.values import immutable


@pytest.mark.parametrize("decorate", [immutable, dataclass(frozen=True)])
def test_it_compares_hashes_prints_and_refuses_changes(decorate):
    @decorate
    class Point:
        x: int
        y: int = 0
        note: str = field(default="", compare=False, repr=False)

    assert Point(1, note="a") == Point(1, note="b") != Point(1, 2)
    assert Point(1) != (1, 0)
    assert {Point(1, note="a"), Point(1), replace(Point(1), y=2)} == {Point(1), Point(1, 2)}
    assert repr(Point(1, note="a")) == f"{Point.__qualname__}(x=1, y=0)"
    with pytest.raises(FrozenInstanceError):
        Point(1).x = 2
