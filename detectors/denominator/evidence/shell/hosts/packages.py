"""The `scripts` of a package.json."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from denominator.errors import Unavailable
from denominator.evidence.shell.hosts.snippet import Snippet


def package_scripts(text: str) -> Iterator[Snippet]:
    try:
        package = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unavailable("it is not valid JSON") from error
    scripts = package.get("scripts") if isinstance(package, dict) else None
    opening = re.search(r'"scripts"\s*:\s*\{', text)
    if not isinstance(scripts, dict) or not opening:
        return
    position = opening.end()
    line = text.count("\n", 0, position) + 1
    for name, script in scripts.items():
        found = max(position, text.find(json.dumps(name, ensure_ascii=False), position))
        line, position = line + text.count("\n", position, found), found
        if isinstance(script, str):
            yield Snippet(script, line, (name,), keeps_lines=False, owner=name)
