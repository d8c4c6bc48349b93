import pytest

from support.source import checks, verdicts

DEAD = "confident-stub/unreachable-code"
UNSUPPLIED = "confident-stub/never-supplied"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("till.py", "def close(till):\n    return {\n        'a': 1,\n    }\n\n    # Empty it.\n    till.empty()\n"),
        ("till.py", "def close(till):\n    if till.open:\n        raise Busy()\n        till.empty()\n"),
        ("till.ts", "function close(till) {\n  return [];\n  for (const coin of till) drop(coin);\n}\n"),
        ("till.go", "package main\n\nfunc close() {\n\treturn\n\tempty()\n}\n"),
    ],
)
def test_new_work_below_an_exit_fails_and_old_work_is_left(path, code):
    assert verdicts(DEAD, {path: code}) == ["fail unreachable-code"]
    assert checks(DEAD, {path: f"{code}\n\n"}, {path: code}) == []


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("till.py", "def coins():\n    return\n    yield coin()\n"),
        ("till.py", "def close():\n    raise Busy()\n    return None\n"),
        ("till.js", "function close(a) {\n  switch (a) {\n    case 1:\n      return 1;\n      break;\n  }\n}\n"),
        ("till.go", "package main\n\nfunc close() {\n\tgoto end\n\treturn\n\tend:\n\tempty()\n}\n"),
        ("till.rs", "fn close() {\n    #[cfg(unix)]\n    return lock();\n    empty();\n}\n"),
        ("tests/test_till.py", "def close():\n    return\n    empty()\n"),
    ],
)
def test_what_may_stand_below_an_exit(path, code):
    assert checks(DEAD, {path: code}) == []


SUPPLIES = {
    "argument": (
        "py",
        "def pay(a):\n    send(a)\n",
        "def pay(a, log=None):\n    if log:\n        log.add(a)\n",
        "pay(1@@)",
    ),
    "early exit": (
        "py",
        "def pay(a):\n    send(a)\n",
        "def pay(a, log=None):\n    if log is None:\n        return\n    log.add(a)\n",
        "pay(1@@)",
    ),
    "constructor": (
        "py",
        "class Till:\n    def pay(self):\n        send()\n",
        "class Till:\n    def __init__(self, a, log=None):\n        self._log = log\n\n"
        "    def pay(self):\n        if self._log and ready():\n            self._log.add()\n",
        "Till(1@@)",
    ),
    "unpacked": (
        "ts",
        "export function pay({ a }) {\n  send(a);\n}\n",
        "export function pay({ a, log }) {\n  if (log) log.add(a);\n}\n",
        "pay({ a: 1@@ })",
    ),
    "option": (
        "ts",
        "export function pay(how) {\n  send(how);\n}\n",
        "export function pay(how: { a: 1; log?: Log }) {\n  if (how.log) how.log.add();\n}\n",
        "pay({ a: 1@@ })",
    ),
}


@pytest.mark.parametrize(("suffix", "before", "after", "call"), SUPPLIES.values(), ids=SUPPLIES)
def test_a_step_that_waits_for_a_value_needs_a_caller_that_gives_it(suffix, before, after, call):
    def found(given, old=before):
        base = {"requirements.txt": "", "package.json": '{"private": true}', f"till.{suffix}": old}
        base |= {f"main.{suffix}": call.replace("@@", given), f"tests/test_till.{suffix}": call.replace("@@", ", log")}
        return verdicts(UNSUPPLIED, {f"till.{suffix}": f"{after}\n"}, base)

    assert found("") == ["warn never-supplied"]
    assert found(", log") == found(", **rest" if suffix == "py" else ", ...rest") == found("", after) == []


@pytest.mark.parametrize(
    "elsewhere",
    [
        {"main.py": "pay(1, log=book)\n"},
        {"main.py": "pay(1)\nschedule(pay)\n"},
        {"main.py": ""},
        {"main.py": "pay(1)\n", "night.py": "pay(1,, book\n"},
        {"main.py": "pay(1)\n", "setup.py": "\n", "README.md": "Call `pay`.\n"},
    ],
)
def test_a_value_that_may_come_from_elsewhere(elsewhere):
    _, before, after, _ = SUPPLIES["argument"]
    assert checks(UNSUPPLIED, {"till.py": after}, {"till.py": before} | elsewhere) == []


@pytest.mark.parametrize(
    "code",
    [
        "def pay(a, **log):\n    if log:\n        book(log)\n",
        "def pay(a, log=BOOK):\n    if log:\n        log.add(a)\n",
        "def pay(a, log=None):\n    log = log or Book()\n    if log:\n        log.add(a)\n",
        "def pay(a, log=None):\n    if log:\n        log.add(a)\n    else:\n        BOOK.add(a)\n",
    ],
)
def test_a_step_that_does_not_wait_for_its_caller(code):
    assert checks(UNSUPPLIED, {"till.py": code}, {"main.py": "pay(1)\n"}) == []


def test_a_constructor_supplies_only_its_own_type():
    _, before, after, _ = SUPPLIES["constructor"]
    other = "class Safe:\n    def __init__(self, log=None):\n        keep(log)\n\n"
    after = after.replace("self._log = log", "pass")
    assert checks(UNSUPPLIED, {"till.py": other + after}, {"till.py": before, "main.py": "Safe()\n"}) == []


@pytest.mark.parametrize(("bases", "is_reported"), [("", True), ("(Flow)", False)])
def test_a_base_class_may_call_a_method_with_the_value(bases, is_reported):
    old = f"class Till{bases}:\n    def start(self):\n        self.pay()\n"
    old += "    def pay(self, log=None):\n        ring()\n"
    base = {"till.py": old, "main.py": "Till().start()\n"}
    assert bool(checks(UNSUPPLIED, {"till.py": f"{old}        if log:\n            book(log)\n"}, base)) == is_reported
