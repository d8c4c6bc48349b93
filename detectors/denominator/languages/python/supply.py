"""What a Python file offers, and where an import is looked for."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Sequence

from denominator.errors import Unavailable
from denominator.patterns import regex
from denominator.source.module import Import
from denominator.source.supply import Supplier, Supply
from denominator.source.uses import STRING_LITERAL
from denominator.toolchains._dependencies import PYTHON

_DEFINED = regex(r"(?m)^(?:(?:async )?def|class|type) (\w+)|^(\w+) *(?::[^=\n]+)?=(?!=)")
_FROM_IMPORT = regex(r"(?m)^from \S+ import (\([^()]*\)|.*)")
_BOUND = regex(r"(\w+)\s*(?:[,)]|$)")
_DYNAMIC = regex(
    r"(?m)^\s*(?:def )?__getattr__ *=|^def __getattr__|\b(?:globals|vars|locals|exec)\(|sys\.modules|__path__|lazy"
)
_DECLARES = regex(r"(?i)dependencies|install_requires|\[packages\]")
# Added to the standard library after the oldest Python that this runs on, or dropped before the newest.
_AT_TIMES_STANDARD = "annotationlib compression distutils imp asyncore asynchat smtpd cgi telnetlib _typeshed __main__"
# The program that runs the file supplies these.
_HOSTED = (
    "setuptools pip pkg_resources pytest bpy mathutils js pyodide sublime gdb lldb homeassistant odoo frappe rclpy"
)
_NEEDS_NO_MANIFEST = frozenset([*sys.stdlib_module_names, *_AT_TIMES_STANDARD.split(), *_HOSTED.split()])


class PythonSupplier(Supplier):
    has_members = is_complete = True
    ecosystem = PYTHON

    def offered(self, code: str) -> set[str]:
        imported = (name for names in _FROM_IMPORT.findall(code) for name in _BOUND.findall(names.strip()))
        return {*imported, *(defined or assigned for defined, assigned in _DEFINED.findall(code))}

    def may_offer(self, supply: Supply, path: str, name: str) -> bool:
        code = supply.code(path)
        if name.startswith("__") or _DYNAMIC.search(code) or re.search(rf"\bglobal\b.*\b{re.escape(name)}\b", code):
            return True
        if path.endswith("__init__.py") and any(map(supply.may_exist, _spellings(posixpath.join(path, "..", name)))):
            return True
        try:
            outermost = [each for each in supply.files.module(path).definitions if each.owner is None]
        except Unavailable:
            return True
        lines = code.split("\n")
        for each in outermost:
            lines[each.line - 1 : each.end_line] = [each.name] * (each.end_line - each.line + 1)
        return bool(re.search(rf"(?<![\w.]){re.escape(name)}\b", STRING_LITERAL.sub("", "\n".join(lines))))

    def targets(self, supply: Supply, path: str, module: str) -> list[str]:
        found = supply.files.imported(path, module)
        if module.startswith("."):
            return found
        # `import redis` does not mean `shop/cache/redis.py`, inside a package.
        depth, exists = module.count(".") + 1, supply.files.tree.exists
        roots = {each: "/".join(each.removesuffix("/__init__.py").split("/")[:-depth]) for each in found}
        is_standard = module.partition(".")[0] in sys.stdlib_module_names
        inside = {each for each, root in roots.items() if root and exists(f"{root}/__init__.py")}
        if depth > 1:
            # Nor does `import redis.client`, if that package is installed. Otherwise the folder may be on the path.
            is_installed = inside and supply.is_declared(self, module.partition(".")[0])
            inside = {each for each in inside if is_installed and posixpath.basename(roots[each]) != "src"}
        return [each for each in roots if not is_standard and each != path and each not in inside]

    def places(self, supply: Supply, path: str, imported: Import) -> Sequence[str]:
        module = imported.module
        name = module.lstrip(".")
        if module != name:
            return (
                _spellings(posixpath.join(path, *[".."] * (len(module) - len(name)), *name.split("."))) if name else ()
            )
        top, *rest = module.split(".")
        homes = [posixpath.dirname(each) for each in self.targets(supply, path, top) if each.endswith("__init__.py")]
        if (
            not rest
            or not homes
            or supply.files.imported(path, module)
            or _DYNAMIC.search(supply.code(f"{homes[0]}/__init__.py"))
        ):
            return ()
        # A package's folder may be joined by a namesake in another part of the project, or by an installed one.
        tail = "/" + "/".join([top, *rest])
        is_near = any(path.startswith(home[: home.rfind("/") + 1].removesuffix("src/")) for home in homes)
        if not is_near or any(f"{tail}/" in f"/{each}" or f"{tail}." in f"/{each}" for each in supply.paths):
            return ()
        return [place for home in homes for place in _spellings(posixpath.join(home, *rest))]

    def package(self, supply: Supply, path: str, imported: Import) -> str | None:
        top = imported.module.partition(".")[0]
        is_a_script = "# /// script" in supply.files.text(path)
        return None if not top or top in _NEEDS_NO_MANIFEST or is_a_script else top

    def manifests(self, supply: Supply) -> list[str]:
        found = super().manifests(supply)
        return [each for each in found if "requirements" in each or _DECLARES.search(supply.files.text(each))]

    def may_be_local(self, supply: Supply, path: str, package: str) -> bool:
        return package in supply.local_names or "sys.path" in supply.files.text(path)


def _spellings(stem: str) -> list[str]:
    """A folder needs no `__init__.py`, and a compiled module has another suffix."""
    stem = posixpath.normpath(stem)
    return [f"{stem}.py", f"{stem}.", f"{stem}/"]


SUPPLIER = PythonSupplier()
