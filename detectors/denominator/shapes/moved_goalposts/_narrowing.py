"""What a runner's restrictions let run, and what one set of them loses against another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_

from denominator.api import Limit, Restriction, Run, tests_of
from denominator.shapes.moved_goalposts._holders import Holders
from denominator.shapes.moved_goalposts._picks import all_of, conditions_of, picks_of, takes_in, terms_of

_Scope = tuple[str, str]
"""A runner's family, and a folder."""

_PICKS_ALL = ""


class Selection:
    """Ask through `run.once`. Sets of test files are the bits of a number, since many pairs may be compared."""

    def __init__(self, run: Run, restrictions: Collection[Restriction]) -> None:
        self._run = run
        ordered = sorted(restrictions, key=lambda each: (each.limit.value, each.line, each.value))
        # A folder that the run added had no tests to lose.
        self._restrictions = [each for each in ordered if run.once(_had_files, each.folder)]
        self._switches = self._with(Limit.OFF)
        self._picks = picks_of(self._with(Limit.NAMES))
        self._pick = all_of(pick for _, pick in self._picks)
        self._by_path = self._with(Limit.EXCLUDES) + self._with(Limit.INCLUDES)
        self._left_out: dict[_Scope, int] = {}
        self.is_off = any(not each.is_conditional for each in self._switches)
        self.conditions = [terms_of(each) for each in conditions_of(self._pick)]
        """For each condition on names, the terms of which another selection needs one to lie within it."""

    def losses_to(self, new: Selection) -> Iterator[tuple[Restriction, Sequence[str]]]:
        """Each of its restrictions that costs tests, with the files that it costs where they can be told."""
        if self.is_off:
            return
        yield from ((each, ()) for each in self._losses_by_name(new))
        reported: dict[_Scope, int] = {}
        for each in new._by_path:
            scope = each.family, each.folder
            known = reported.get(scope, 0) | self._left_out_of(scope)
            if lost := new._drops(each, scope) & ~known:
                reported[scope] = known | lost
                yield each, [path for path, bit in self._run.once(_tests, scope).items() if bit & lost]

    def lies_within(self, new: Selection) -> bool:
        for scope in new._scopes:
            if new._left_out_of(scope) & ~self._left_out_of(scope):
                return self.is_off
        return self.is_off or not any(self._losses_by_name(new))

    def _losses_by_name(self, new: Selection) -> Iterator[Restriction]:
        yield from (each for each in new._switches if not (each.is_conditional and self._switches))
        for options, pick in new._picks:
            if not takes_in(pick, self._pick):
                yield from [each for each in options if each not in self._restrictions] or options[:1]

    def _with(self, limit: Limit) -> list[Restriction]:
        return [each for each in self._restrictions if each.limit is limit]

    @cached_property
    def _scopes(self) -> set[_Scope]:
        return {(each.family, each.folder) for each in self._by_path}

    def _left_out_of(self, scope: _Scope) -> int:
        if scope not in self._left_out:
            self._left_out[scope] = reduce(or_, (self._drops(each, scope) for each in self._by_path), 0)
        return self._left_out[scope]

    def _drops(self, restriction: Restriction, scope: _Scope) -> int:
        once = self._run.once
        if restriction.limit is Limit.EXCLUDES:
            return once(_matched, restriction, scope)
        kin = (each for each in self._with(Limit.INCLUDES) if each.option == restriction.option)
        everything = (1 << len(once(_tests, scope))) - 1
        return everything & ~reduce(or_, (once(_matched, each, scope) for each in kin))


class Selections:
    """The selections of many commands, indexed so that few need to be compared with another."""

    def __init__(self, selections: Iterable[Selection]) -> None:
        self._all = list(dict.fromkeys(selections))
        uses = Counter(term for each in self._all for terms in each.conditions for term in terms)

        def rarest_condition(selection: Selection) -> set[str]:
            return min(selection.conditions, key=lambda terms: sum(map(uses.__getitem__, terms)), default={_PICKS_ALL})

        self._by_term = Holders(self._all, rarest_condition)
        self._answers: dict[Selection, bool] = {}

    def take_in(self, old: Selection) -> bool:
        """Whether one of them runs all that `old` did."""
        if old not in self._answers:
            candidates = self._all if old.is_off else self._by_term.of_any({_PICKS_ALL}.union(*old.conditions))
            self._answers[old] = any(map(old.lies_within, candidates))
        return self._answers[old]


def _tests(run: Run, scope: _Scope) -> dict[str, int]:
    """The test files of the base that are still there, each with its bit."""
    lasting = filter(run.after.exists, tests_of(*scope, run.before.files(scope[1])))
    return {path: 1 << index for index, path in enumerate(lasting)}


def _matched(run: Run, restriction: Restriction, scope: _Scope) -> int:
    tests = run.once(_tests, scope)
    return sum(tests[path] for path in restriction.matching(tests))


def _had_files(run: Run, folder: str) -> bool:
    return not folder or any(run.before.files(folder))
