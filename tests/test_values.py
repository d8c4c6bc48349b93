"""`immutable` makes the class that `dataclass(frozen=True)` would."""

import inspect
import pickle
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


@pytest.mark.parametrize("decorate", [immutable, lambda **options: dataclass(frozen=True, **options)])
def test_it_takes_the_same_arguments(decorate):
    @decorate(eq=False)
    class Shape:
        name: str
        corners: list = field(default_factory=list)

        def __post_init__(self):
            self.corners.append("checked")

    @decorate(eq=False, kw_only=True)
    class Square(Shape):
        side: int
        filled: bool = False

    assert vars(Square("a", side=2)) == {"name": "a", "corners": ["checked"], "side": 2, "filled": False}
    assert Shape(corners=[1], name="a").corners == [1, "checked"]
    assert Shape("a") != Shape("a")
    kinds = [(each.name, each.kind == each.KEYWORD_ONLY) for each in inspect.signature(Square).parameters.values()]
    assert kinds == [("name", False), ("corners", False), ("side", True), ("filled", True)]
    for values, named, cause in [
        (["a"], {}, "side"),
        (["a", [], 2], {"side": 2}, "positional"),
        (["a"], {"side": 2, "name": "b"}, "name"),
        (["a"], {"side": 2, "colour": "red"}, "colour"),
    ]:
        with pytest.raises(TypeError, match=cause):
            Square(*values, **named)


@immutable
class Span:
    first: int
    last: int = 0


def test_it_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(Span(1, 2))) == Span(1, 2)
