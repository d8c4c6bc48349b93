"""Keeps secrets out of reports, which are uploaded, posted and fed back to agents."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

_SECRET_NAME = re.compile(
    r"(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?|AUTH|(API)?KEY|PAT)(_|$)", re.IGNORECASE
)
_NOT_THE_SECRET = re.compile(r"_(FILE|PATH|DIR|SOCK|NAME|ID|URL|TYPE)$", re.IGNORECASE)
_PASSWORD_IN_ADDRESS = re.compile(r"(://[^/\s:@]{0,200}:)[^/\s@]{1,500}(?=@)")
_SHORTEST_SECRET = 8
_MASK = "***"


class Redactor:
    """Masks the values of the environment's secrets, and passwords in addresses."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        values = {
            value
            for name, value in environ.items()
            if _SECRET_NAME.search(name) and not _NOT_THE_SECRET.search(name) and len(value) >= _SHORTEST_SECRET
        }
        self._values = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, _MASK)
        return _PASSWORD_IN_ADDRESS.sub(rf"\1{_MASK}", text)


def quote(text: str, most: int = 120) -> str:
    """Someone's text on one short line. Secrets are masked first, so that no cut leaves half of one."""
    line = " ".join(Redactor(os.environ)(text).split())
    return line if len(line) <= most else f"{line[: most - 1]}…"
