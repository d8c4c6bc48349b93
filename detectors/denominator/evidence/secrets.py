"""Keeps secrets out of reports, which are uploaded, posted and fed back to agents."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from functools import cache

from denominator.patterns import regex

_SECRET_NAME = regex(
    r"(PASSWORD|(^|_)(TOKEN|SECRET|PASSWD|PASSPHRASE|PASS|CREDENTIALS?|AUTH|(API)?KEY|PAT))(_|$)", re.IGNORECASE
)
_NOT_THE_SECRET = regex(r"_(FILE|PATH|DIR|SOCK|NAME|ID|URL|TYPE)$", re.IGNORECASE)
_SHORTEST_SECRET = 8
_SHORTEST_SECRET_LINE = 20
_MASK = "***"

_TOKENS = (
    r"gh[pousr]_[A-Za-z0-9]{20,}",
    r"github_pat_\w{20,}",
    r"gl(?:pat|rt|dt)-[\w-]{16,}",
    r"sk-(?:ant|proj)-[\w-]{8,}",
    r"sk-(?=[\w-]{0,40}[A-Za-z0-9]{20})[\w-]{20,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}",
    r"(?:xox[abeoprs]|xapp)-[\w-]{10,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{30,}",
    r"ya29\.[\w-]{20,}",
    r"(?:npm|hf|gsk|whsec|shpat|dop_v1)_[A-Za-z0-9]{28,}",
    r"pypi-Ag[\w-]{30,}",
    r"dckr_pat_[\w-]{20,}",
    r"SG\.[\w-]{20,}\.[\w-]{20,}",
    r"(?<![_-])eyJ[\w-]{8,}+\.eyJ[\w-]{4,}\.[\w-]*",
)
_WORD = r"(?:token|secret|password|passwd|passphrase|(?:api|access|secret|private)[_-]?key)"
# A reference such as `$TOKEN`, `${{ secrets.X }}` or `<token>` is no secret.
_VALUE = r"""(?:"(?![$<{])[^"\n]+"|'(?![$<{])[^'\n]+'|["']?(?![$<{=])[^\s"'`&;|]+)"""
# Each keeps its first group and masks the rest.
_FORMS = (
    rf"()(?<![A-Za-z0-9])(?:{'|'.join(_TOKENS)})",
    r"(://[^/\s:@]{0,200}:)[^/\s@]{1,500}(?=@)",
    r"(hooks\.slack\.com/services/)[\w/]+",
    r"""(?i)(\b(?:authorization|x-api-key|[a-z]{1,20}-token)["']?: ?["']?(?:(?:bearer|basic|token) )?+)"""
    r"(?![$<{])[\w.~+/=-]{8,}",
    r"(?i)(\b(?:bearer|authorization: ?(?:basic|token)) )(?=[\w.~+/=-]{0,40}[\d_=-]|\w{20})[\w.~+/=-]{6,}",
    r"(\b(?:[A-Z0-9_]{0,60}(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY|CREDENTIALS?)(?:_[A-Z0-9]{1,2})?"
    rf"|[A-Z0-9_]{{1,60}}_(?:KEY|KEY_BASE|PASS|PAT|AUTH)|MYSQL_PWD)=){_VALUE}",
    rf"(?i)((?<![\w-])--[a-z-]{{0,40}}(?:{_WORD}|\bpass)(?:=| +(?!-))){_VALUE}",
    # In lower case it may be code that passes a variable, so the value must not look like a name or a call.
    rf"(?i)({_WORD}(?:=|: ))(?=[\w.~+/=@!#%-]{{0,60}}\d)[\w.~+/=@!#%-]{{6,}}+(?![(\[])",
    rf"""(?i)({_WORD}["']? ?[:=] ?["'])(?![$<{{])[^\s"']{{8,}}(?=["'])""",
    r"""(\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]?["']?[^\s:]{0,100}:)(?!\$)[^\s"']+""",
    rf"(\bmysql\w{{0,10}} [^\n|;&]{{0,200}}?(?<= )-p|\b(?:sshpass|docker login\b[^\n|;&]{{0,200}}?) -p ?){_VALUE}",
)
# Every form holds one of these, and most texts hold none.
_HINT = regex(
    r"token|secret|pass|key|auth|bearer|credential|pat[_=-]|://|slack|curl|mysql|login|gh[pousr]_|gl[rd]t-|[sr]k[_-]"
    r"|xox|xapp|a[ks]ia|aiza|ya29|npm_|hf_|whsec|dop_|pypi-|sg\.|eyj"
)
_KEY_BLOCK = regex(r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(.*?)(?=-----END |\Z)", re.DOTALL)
_KEY_END = regex(r"-----END [A-Z ]{0,30}PRIVATE KEY")
_KEY_LINE = regex(r"^[A-Za-z0-9+/]{16,}={0,2}$", re.MULTILINE)


class Redactor:
    """Masks the values of the environment's secrets, and whatever has the shape or the place of a secret."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        values = {
            value.strip()
            for name, value in environ.items()
            if _SECRET_NAME.search(name) and not _NOT_THE_SECRET.search(name) and len(value.strip()) >= _SHORTEST_SECRET
        }
        lines = {line.strip() for value in values for line in value.split("\n")}
        values.update(line for line in lines if len(line) >= _SHORTEST_SECRET_LINE and not line.startswith("-----"))
        self._values = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        if len(text) < _SHORTEST_SECRET:
            return text
        for value in self._values:
            text = text.replace(value, _MASK)
        if "PRIVATE KEY" in text:
            text = _without_keys(text)
        if _HINT.search(text.lower()):
            for form in _forms():
                text = form.sub(_masked, text)
        return text


def quote(text: str, most: int = 120) -> str:
    """Someone's text on one short line. Secrets are masked first, so that no cut leaves half of one."""
    line = " ".join(Redactor(os.environ)(text).split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


@cache
def _forms() -> list[re.Pattern[str]]:
    return [re.compile(form) for form in _FORMS]


def _masked(found: re.Match[str]) -> str:
    return found[1] + _MASK


def _without_keys(text: str) -> str:
    """Lines keep their numbers. The tail of an output may hold a key's end without its start."""
    text = _KEY_BLOCK.sub(lambda found: found[1] + re.sub(r"[^\n]+", _MASK, found[2]), text)
    return _KEY_LINE.sub(_MASK, text) if _KEY_END.search(text) else text
