"""What a JavaScript or TypeScript file exports, and where an import is looked for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from denominator.languages.javascript.resolver import spellings
from denominator.patterns import regex
from denominator.source.module import Import
from denominator.source.supply import Supplier, Supply
from denominator.toolchains._dependencies import NODE

_START = r"(?m)(?:^|[;}/])[ \t]*(?:@\w+(?:\([^\n]*\))? +)*export\s*"
_DECLARED = regex(
    rf"{_START}(?:(?:declare|async|abstract)\s+)*(?:(default)\b|(?:function\s*\*?|class|const\s+enum|const|let|var|type"
    r"|interface|enum|namespace|module|import|(?:type\s*)?\*\s*as)\s*(?<![a-z])([\w$]+))"
)
_LIST = regex(rf"{_START}(?:type\s*)?\{{([^}}]*)")
_LISTED = regex(r"""([\w$]+)["']?\s*(?:,|\Z)""")
_LINE_COMMENT = regex(r"//.*")
_STAR = regex(r"""\bexport\s*(?:type\s*)?\*\s*from\s*["']([^"']+)""")
# module.exports = { halve, double: twice };  exports.halve = …
_COMMON_LIST = regex(r"(?m)^module\.exports\s*=\s*\{([\w$\s,:.]*)\}")
_COMMON_KEY = regex(r"(?:^|,)\s*([\w$]+)")
_COMMON_ONE = regex(r"(?m)^(?:module\.)?exports\.([\w$]+)\s*=")
_COMMON = regex(r"\bexports\b|\bexport\s*=|\bdeclare module\b|\bdefine\(")
# export const { GET, POST } = handlers;  export const a = 1, b = 2;
_SEVERAL = r"\bexport\s+(?:const|let|var)\s*[{{\[][^=]*(?<![\w$]){0}(?![\w$])|,\s*{0}\s*(?::[^=\n;]+)?(?:=(?![=>])|;)"
_SCRIPTS = regex(r"\.[cm]?[jt]sx?$")
_OTHER_ENDS = (".json", ".node", ".vue", ".svelte", ".astro", ".mdx", ".coffee", ".wasm", ".res", "/index.vue")
_PACKAGE = regex(r"(@[a-z0-9][\w.-]*/[\w.-]+|[a-z0-9][\w.-]*)(?:/[^!*]*)?")
# ./$types in SvelteKit, and ./+types/home in React Router
_VIRTUAL = regex(r"[*{!]|/[$+]types\b")
# The path to which tsconfig.json leads `@/` or `~/`
_ALIAS = r'"{0}/\*"\s*:\s*\[\s*"([^"*]*)\*"\s*,?\s*\]'
_BUILT_IN = frozenset(
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "  # noqa: SIM905
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib "
    "bun electron vscode k6 meteor atom".split()
)


class ScriptSupplier(Supplier):
    has_members = is_complete = True
    ecosystem = NODE

    def offered(self, code: str) -> set[str]:
        names = {default or name for default, name in _DECLARED.findall(code)} | {*_COMMON_ONE.findall(code)}
        names.update(name for each in _LIST.findall(code) for name in _LISTED.findall(_LINE_COMMENT.sub("", each)))
        return names | {name for each in _COMMON_LIST.findall(code) for name in _COMMON_KEY.findall(each)}

    def may_offer(self, supply: Supply, path: str, name: str) -> bool:
        code = supply.code(path)
        # A component's file exports what its compiler adds, and a declaration file all that it declares.
        if not _SCRIPTS.search(path) or ".d." in path or supply.files.tree.exists(_SCRIPTS.sub(".d.ts", path)):
            return True
        rest, plain_exports = _COMMON_ONE.subn("", _COMMON_LIST.sub("exports.all =", code))
        if _COMMON.search(rest) or (plain_exports and name == "default"):
            return True
        return bool(re.search(_SEVERAL.format(re.escape(name)), code))

    def passed_on(self, supply: Supply, path: str) -> list[str]:
        return _STAR.findall(supply.code(path))

    def has(self, supply: Supply, path: str, module: str, name: str) -> bool | None:
        # `./job?worker` is the bundler's module, and a package's name may lead to a build that is not its source.
        found = None if "?" in module or "*" in module else super().has(supply, path, module, name)
        return None if found is False and name == "default" and _PACKAGE.fullmatch(module) else found

    def places(self, supply: Supply, path: str, imported: Import) -> Sequence[str]:
        module = imported.module.partition("?")[0]
        line = supply.files.text(path).split("\n")[imported.line - 1]
        if _VIRTUAL.search(module) or "import.meta" in line or "URL(" in line:
            return ()
        stem = posixpath.join(path, "..", module) if module.startswith(".") else _aliased(supply, path, module)
        if stem is None:
            return ()
        stem = posixpath.normpath(stem)
        declared = [_SCRIPTS.sub("", stem) + ".d.ts", f"{stem}/package.json"]
        return [*spellings(stem, path), *declared, *(stem + end for end in _OTHER_ENDS)]

    def package(self, supply: Supply, path: str, imported: Import) -> str | None:
        found = _PACKAGE.fullmatch(imported.module)
        return found[1] if found and found[1] not in _BUILT_IN else None

    def may_be_local(self, supply: Supply, path: str, package: str) -> bool:
        # `components/Button` and `@components/Button` are aliases where there is such a folder.
        first, slash, _ = package.lstrip("@").partition("/")
        return any(f"/{first}/" in f"/{each}" for each in supply.paths) or (bool(slash) and first in supply.local_names)


def _aliased(supply: Supply, path: str, module: str) -> str | None:
    """What `@/cart` stands for, if the nearest `tsconfig.json` plainly says."""
    alias, _, rest = module.partition("/")
    folder = path
    while folder and alias in ("@", "~"):
        folder = posixpath.dirname(folder)
        for name in ("tsconfig.json", "jsconfig.json"):
            if text := supply.files.text(posixpath.join(folder, name)):
                target, base = re.search(_ALIAS.format(alias), text), re.search(r'"baseUrl"\s*:\s*"([^"]*)', text)
                return posixpath.join(folder, base[1] if base else "", target[1] + rest) if target else None
    return None


SUPPLIER = ScriptSupplier()
