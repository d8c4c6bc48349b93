"""What can fail a test and states no claim that could be read: a harness, a forced unwrap, a check by the compiler."""

from __future__ import annotations

import re
from functools import lru_cache

from denominator.patterns import regex
from denominator.source.module import Module
from denominator.source.syntax import Kind, Node, last_name, names
from denominator.source.words import vocabulary, words


def can_fail(text: str, module: Module) -> bool:
    """Whether a function's text holds such a check."""
    if not (clues := _clues_for(module)):
        return False
    code = _NOT_CODE.sub(lambda found: "" if found[0].startswith("/") else '""', text)
    if any(clue.search(code) for clue in clues):
        return True
    return module.language == "rust" and any(_macro_may_fail(name, module) for name in _MACRO.findall(code))


def is_checking_call(call: Node, module: Module) -> bool:
    if module.language == "python":
        return _fails_in_python(call, module)
    # Screenshot libraries on the JVM call it capturing, and compare with the recorded picture as they do.
    name = last_name(call)
    is_capture = name.startswith("capture") and module.language in ("kotlin", "java")
    return is_capture and ("Robo" in name or not _PICTURES.isdisjoint(words(module.path)))


# A comment that speaks to the type checker is kept.
_NOT_CODE = regex(r"""//(?! ?@ts-expect-error).*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|(?<![\w&<])'(?:[^'\\\n]|\\.)*'""")
_PICTURES = vocabulary("screenshot screenshots snapshot snapshots golden")
# A function with a bound and no body is there for the compiler to check the bound.
_ONLY_A_BOUND = r" \w+<[^{}>]*:[^{}]*\{\s*\}"
_SCRIPT = regex(
    r"@ts-expect-error|\bsatisfies\b|\b(?:Expect|Assert\w*|Equals?)<|\b(?:get|find)(?:All)?By[A-Z]|\bwaitFor|\bthrow\b"
    r"|\bcy\.(?:get|contains)\(|[(,:]\s*(?:done|reject)\s*[,)}](?!\s*(?:=>|\{))|\b(?:done|reject)(?:\.fail)?\(\s*[^\s)]"
    r"|\bI\.(?:see|dontSee)\w*\(|\)\.must\.|\battest[(<]"
)
_JVM = (
    r"\.is(?:Not)?EqualTo\(|\b(?:softly|BDDAssertions)\.then|\bawait\([^;]{0,300}\.until\w*\s*[({]|\bintended\("
    r"|\.verify(?:Complete|Error\w*|Timeout)\(|\b(?:\w+Verifier|Approvals|EasyMock)\.[^;]{0,500}\bverify\w*\("
    r"|\.test(?:Equals|Nulls|All\w+)\(|\.check\((?:matches|doesNotExist)\(|\.checkThat\(|\bnew \w*Verifications\w*\("
)
_CLUES = {
    "typescript": _SCRIPT,
    "javascript": _SCRIPT,
    "kotlin": regex(
        rf"{_JVM}|!!|\b(?:check|require|error)(?:NotNull)?\(|\bgetOrThrow\b|\bforAll\b|\bexpected\s*="
        r"|\bawait(?:Complete|Error)\(|\.(?:performScrollToNode|waitUntil\w*)\b|\bwasNot [Cc]alled\b"
    ),
    "java": regex(rf"{_JVM}|\bexpected(?:Exceptions)?\s*=|\borElseThrow\b|\brequireNonNull\b|@Property\b"),
    "go": regex(r"\bpanic\(|[(,]\s*t\s*[,)]|:\s*t\s*[,}]|\.T\(\)[,)]|\blog\.(?:Fatal|Panic)|\bos\.Exit\(|\bvar _ [^=]"),
    "rust": regex(
        r"\.unwrap(?:_err)?\(|[\w)]\?|should_panic|assert\w*!|(?:panic|unimplemented|unreachable)!|#\[quickcheck|->"
        rf"|\b(?:try(?:build|cmd)|loom)::|\bTestCases::|\blet _:|\bfn{_ONLY_A_BOUND}"
    ),
    "swift": regex(
        r"\btry\b(?!\?)|\b(?:wait|waitForExpectations|fulfillment|measure|confirmation)\s*[({]"
        rf"|\b(?:precondition(?:Failure)?|fatalError)\(|\bfunc{_ONLY_A_BOUND}"
    ),
}
# Calls with everyday names, which count only in a file that names their library.
_SCRIPT_HARNESSES = {
    "nock": regex(r"\w\.done\(\)"),
    "RuleTester": regex(r"\.run\("),
    "child_process": regex(r"\bexec(?:File)?Sync\("),
    **dict.fromkeys(("sinon", "testdouble", "mockito"), regex(r"\bverify\(")),
}
_JVM_HARNESSES = {
    "BDDAssertions": regex(r"(?<![\w.])then[A-Z]\w*\s*[({]"),
    "restassured": regex(r"\.then\(\)\s*\.(?!extract\b)|\bThen\s*\{"),
    "awaitility": regex(r"\buntil(?:[A-Z]\w*)?\s*[({]"),
    "openrewrite": regex(r"\brewriteRun\("),
    "TestHelper": regex(r"\.doTest\("),
    **dict.fromkeys(("wiremock", "MockRestServiceServer", "InOrder", "koin.test"), regex(r"\bverify\(")),
}
_HARNESSES = {
    "typescript": _SCRIPT_HARNESSES,
    "javascript": _SCRIPT_HARNESSES,
    "java": _JVM_HARNESSES,
    "kotlin": _JVM_HARNESSES,
    "swift": {"TestStore": regex(r"\.(?:send|receive)\(")},
    "python": {
        "aws_cdk.assertions": regex(r"\.(?:has_\w+|resource_count_is|template_matches)\("),
        "import sure": regex(r"\.should(?:nt|_not)?\."),
        "schemathesis": regex(r"\.call_and_validate\("),
    },
}
_PYTHON_CHECKS = regex(
    r"jsonschema\.validate|subprocess\.check_\w+|pytest\.assume|pytest_check\..+|approvaltests\.(?:\w+\.)*verify\w*"
    r"|testfixtures\.compare|mockito\.verify\w*|torch\.autograd\.grad(?:grad)?check|sklearn\..*\.check_estimator"
    r"|(?:nose\.tools|sqlalchemy\.testing(?:\.assertions)?)\.(?:\w+_|is_\w+|not_in)"
)
_MACRO = regex(r"(?m)(?:^|[{;])[ \t]*(?:\w++::)*(\w++)![ \t]*[(\[{]")
_HARMLESS_MACROS = vocabulary(
    "print println eprint eprintln dbg write writeln format vec matches json pin join trace debug info warn error todo"
)


@lru_cache(maxsize=1)
def _clues_for(module: Module) -> list[re.Pattern[str]]:
    used = [clue for library, clue in _HARNESSES.get(module.language, {}).items() if library in module.text]
    return [_CLUES[module.language], *used] if module.language in _CLUES else used


def _fails_in_python(call: Node, module: Module) -> bool:
    first, *rest = names(call)
    name = ".".join([_imported_names(module).get(first, first), *rest])
    if name.startswith("subprocess.") and any(map(_turns_checking_on, call.children[1:])):
        return True
    if name.endswith(("simplefilter", "filterwarnings")):
        return any(argument.text.startswith("error") for argument in call.children[1:2])
    return name.endswith(".check_returncode") or bool(_PYTHON_CHECKS.fullmatch(name))


def _turns_checking_on(argument: Node) -> bool:
    return argument.kind == Kind.KEYWORD and (argument.text, argument.children[0].text) == ("check", "true")


@lru_cache(maxsize=1)
def _imported_names(module: Module) -> dict[str, str]:
    # `import a.b` binds `a`, which stands for itself.
    renamed = (each for each in module.imports if each.name or not f"{each.module}.".startswith(f"{each.alias}."))
    return {each.alias: each.submodule if each.name else each.module for each in renamed}


def _macro_may_fail(name: str, module: Module) -> bool:
    """A macro from elsewhere that stands as a statement gets the benefit of the doubt."""
    if name in _HARMLESS_MACROS:
        return False
    defined = re.search(rf"(?ms)^([ \t]*)macro_rules! {name}\b(.*?)^\1\}}", module.text)
    if defined is None:
        return True
    return bool(_CLUES["rust"].search(defined[2])) or not _HARMLESS_MACROS.issuperset(_MACRO.findall(defined[2]))
