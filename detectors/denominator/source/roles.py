"""What a file is for: test or production code, written here, generated or vendored."""

from __future__ import annotations

import posixpath
import re
import zlib
from functools import cache

from denominator import limits
from denominator.languages import BY_NAME
from denominator.patterns import regex

GENERATED = "generated"
SAMPLE_DATA = "sample data"

_TEST_FOLDER = regex(
    r"(?:^|/)(?:_*tests?_*|testing|specs?|e2e|__mocks__|testdata|testFixtures|test[-_]\w+|\w+[-_]tests?|\w*Tests?"
    r"|test(?:utils?|helpers?|support|kit|mocks?|fakes?)|cypress)/"
)
_TEST_FILE = regex(
    r"(?:^|/)(?:test_[^/]*|tests?|conftest|testing|testcases|[^/]*[._](?:tests?|spec))\.\w+$"
    r"|(?<![^/._-])(?i:test[-_]?(?:utils?|helpers?|support|setup|fixtures|doubles)|(?:jest|vitest)[.-]setup)\.\w+$"
    + "".join(f"|{each.test_files}" for each in BY_NAME.values() if each.test_files)
)
_NOT_SHIPPED = regex(
    r"(?:^|/)(?:_*(?:mocks?|fakes?|fixtures?|stories|examples?|samples?|demos?|previews?|docs?|docs_src|tutorials?"
    r"|playgrounds?|bench(?:es|marks?)?)_*|\.storybook|Preview Content|[\w-]+[-_ ](?:examples?|demos?|samples?)"
    r"|[\w-]*test(?:ing)?-?(?:support|utils?))/"
    r"|(?:[._](?:stories|story|mocks?|fakes?|examples?|demo)|\.preview)\.\w+$"
    r"|(?:^|/)(?:mocks?|fakes|setupTests)(?:\.\w+)?$"
    + "".join(f"|{each.unshipped_files}" for each in BY_NAME.values() if each.unshipped_files),
    re.IGNORECASE,
)
# `com/example/shop` is a package's name, and says nothing of what the code is for.
_PACKAGE_FOLDERS = regex(r"(?<![^/])(?:com|org|net|io)/(?:example|sample|demo)s?/(?:(?:demo|sample)/)?")
# Inside a source root, `docs/` is a feature.
_DOCS_FEATURE = regex(r"((?:^|/)(?:src|app|lib|internal|pkg|Sources)/(?:[^/]+/)*?)(?:docs?|tutorials?)/")
_VENDORED = regex(r"(?:^|/)(?:_?vendor(?:ed)?|third[-_]?party|node_modules|site-packages|Pods)/")
_SAMPLE_DATA = regex(r"(?:^|/)(?:testdata|red_fixtures|__(?:test)?fixtures__)/")
_GENERATED_NAME = regex(r"(?:^|/)_*generated_*/|(?:_pb2(?:_grpc)?|[._]generated|\.pb|\.gen|\.min)\.\w+$")
_GENERATED_HEADER = regex(
    rb"^[ \t]*(?:#|//|/?\*|\"\"\")[^\w\n]*(?:@generated\b|auto-generated ?/>"
    rb"|(?:code |this (?:file|code|module) (?:is|was|has been) )?"
    rb"(?:auto-?|automatically )?generated (?:by|from|with|automatically|file|code)\b|.*generated\b.*\bdo not edit)",
    re.IGNORECASE | re.MULTILINE,
)
_UNMISTAKABLE = regex(rb"@generated|do not (?:edit|modify)|this (?:file|code|module)", re.IGNORECASE)
# Below one of these, a comment is about the code beside it.
_PAST_THE_HEADER = regex(
    rb"^(?:(?:export )?(?:const|let|var|function|class|def|func|fn|fun) |[ \t]*\* @(?:param|returns?)\b)", re.MULTILINE
)
# Generated with Claude Code
_BY_AN_AGENT = regex(
    rb"generated (?:\w+ ){0,3}?(?:by|with|using|via) \W?(?:an? |the |github |google |openai )?(?:claude|copilot|cursor"
    rb"|codex|gemini|chatgpt|gpt|devin|aider|windsurf|cline|jules|lovable|replit|ai|llm|(?:coding )?agent|assistant)\b",
    re.IGNORECASE,
)
# What esbuild, Bun, webpack and ncc put at the top
_BUNDLERS_RUNTIME = regex(rb"var __(?:defProp|commonJS|toESM) = |__(?:webpack|nccwpck)_(?:require|modules)__")
# dist/app.js, public/assets/index-4f2a.js, player.bundle.js
_BUILD_OUTPUT = regex(
    r"(?:^|/)(?:dist|build|out|assets|_?static|public|www\w*|\.\w+|[\w-]+-static)/|[./-](?:bundle|chunk|min)\b"
)
_HEADER_BYTES = 600


@cache
def is_test_path(path: str) -> bool:
    """Whether a file holds tests or what supports them."""
    return _is_test_folder(path[: path.rfind("/") + 1]) or bool(_TEST_FILE.search(path))


@cache
def _is_test_folder(folder: str) -> bool:
    return bool(_TEST_FOLDER.search(folder))


@cache
def is_production_path(path: str) -> bool:
    """Whether a file is neither test code nor a mock, story, preview, example or benchmark."""
    return not is_test_path(path) and not _NOT_SHIPPED.search(_DOCS_FEATURE.sub(r"\1", _PACKAGE_FOLDERS.sub("", path)))


def foreign_by_path(path: str) -> str | None:
    """`vendored`, `generated` or `sample data`, if the path shows that the file is not the project's own code."""
    if _VENDORED.search(path):
        return "vendored"
    if _SAMPLE_DATA.search(path):
        return SAMPLE_DATA
    return GENERATED if _GENERATED_NAME.search(path) else None


def vendor_folder(path: str) -> str:
    """The path up to the folder that says it is vendored, with its `/`. Empty if there is none."""
    found = _VENDORED.search(path)
    return path[: found.end()] if found else ""


def as_production(path: str) -> str:
    """A path of the same language that no other file has, and that says nothing of what the file is for."""
    *folders, name = path.split("/")
    if not is_production_path(name):
        name = f"{zlib.crc32(name.encode(errors='replace'))}{posixpath.splitext(name)[1]}"
    return "".join(f"{folder}~/" for folder in folders) + name


def names_an_agent(data: bytes) -> bool:
    """Whether a file's header credits a coding agent, whose output is the very thing to judge."""
    return bool(_BY_AN_AGENT.search(data, 0, _HEADER_BYTES))


def is_bundle(path: str, data: bytes) -> bool:
    """Whether a file is minified or bundled code that lies where builds put theirs."""
    if len(data) < limits.BUNDLE_BYTES or not _BUILD_OUTPUT.search(path):
        return False
    if _BUNDLERS_RUNTIME.search(data, 0, limits.BUNDLE_BYTES):
        return True
    return data.count(b"{") > limits.BUNDLE_BLOCKS_ON_A_LINE * (data.count(b"\n") + 1) + len(data) // 1000


def has_generated_header(data: bytes) -> bool:
    header = data[:_HEADER_BYTES]
    found = _GENERATED_HEADER.search(header) if b"generated" in header.lower() else None
    if not found or names_an_agent(header):
        return False
    return bool(_UNMISTAKABLE.search(header) or not _PAST_THE_HEADER.search(header, 0, found.start()))
