"""Tells a mutant that did not compile, and so proves nothing, from one that a test caught."""

from __future__ import annotations

import re

from denominator.evidence.formats.text import without_colour
from denominator.languages import language_of

_JVM = (
    r"^(?:\[\w+\] +)?\S.*\.java:(?:\d+: error:|\[\d+,\d+\] error:)|^\[ERROR\] (?:COMPILATION ERROR|.*\.java:\[\d+)"
    r"|^e: .*\.kts?\b|^\S.*\.kts?:\d+:\d+: error:|^\[ERROR\] .*\.kt: ?\(?\d+|^error: compilation failed"
    r"|^Execution failed for task '[^']*:compile\w*'|^> Task \S*:compile\w* FAILED|^\[ERROR\] .*Compilation failure"
)
_ECMA = (
    r"\berror TS\d+:|^\W*TSError: |\b(?:Transform|Build) failed with \d+ errors?|^[✘X] \[ERROR\] "
    r"|^\s*SyntaxError: .*{name}|{name}:\d+\n.*\n[ \t]*\^+\n+SyntaxError\b"
    r"|ERR_(?:INVALID|UNSUPPORTED)_TYPESCRIPT_SYNTAX"
)
_BUILD_ERRORS = {
    "python": r'File ".*{name}", line \d+\n(?:.*\n){0,3}(?:E +)?(?:Syntax|Indentation|Tab)Error\b'
    r"|^\S*{name}:\d+(?::\d+)?: error: .*\[(?:return-value|return|unreachable)\]",
    "javascript": _ECMA,
    "typescript": _ECMA,
    "java": _JVM,
    "kotlin": _JVM,
    "go": r"\[(?:build|setup) failed\]|^(?:vet: )?\S+\.go:\d+:\d+: |\"Action\":\"build-fail\"",
    "rust": r"^error\[E\d{4}\]|^error: (?:could not compile|aborting due to)",
    # XCTest reports a failed assertion as an error too, but with no column.
    "swift": r"^\S.*\.swift:\d+:\d+: error: |^error: (?:emit-module|compile) command failed|\*\* BUILD FAILED \*\*",
}


def failed_to_build(path: str, output: str) -> bool:
    """Whether a command's output shows a build error in the language of the mutated file."""
    pattern = _BUILD_ERRORS.get(language_of(path) or "")
    if pattern is None:
        return False
    text = "\n".join(line[:1000] for line in without_colour(output).splitlines())
    return bool(re.search(pattern.replace("{name}", re.escape(path.rpartition("/")[2])), text, re.MULTILINE))
