"""The repository from which CI gets detect."""

from __future__ import annotations

import json
from dataclasses import dataclass
from importlib import metadata

from denominator.errors import UsageError
from denominator.patterns import regex

# A login in the address is matched, so that it is left out of the files that get committed.
_SOURCE = regex(
    r"(?a)(?:(?:git\+)?(?:https|ssh)://(?:[^/@]+@)?(?P<host>\w[\w.-]*(?::\d+)?)/|git@(?P<ssh_host>\w[\w.-]*):)?"
    r"(?P<repository>\w[\w.-]*(?:/[\w.-]+?)+?)(?:\.git)?@(?P<revision>\w[\w./-]*)"
)


@dataclass(frozen=True)
class Upstream:
    """A repository that holds detect, at a tag or a commit."""

    host: str
    repository: str
    revision: str

    @property
    def address(self) -> str:
        return f"https://{self.host}/{self.repository}"

    @property
    def action(self) -> str:
        return f"{self.repository}@{self.revision}"


PLACEHOLDER = Upstream("github.com", "OWNER/denominator", "v0")
PLACEHOLDER_NOTE = (
    f"{PLACEHOLDER.action} is a placeholder. Run this again with `--source OWNER/REPO@REVISION`, naming your copy."
)


def find_upstream(source: str | None) -> Upstream | None:
    """What `--source` names, or else the repository from which pip installed this copy."""
    if source is None:
        record = json.loads(metadata.distribution("denominator").read_text("direct_url.json") or "{}")
        return _parse(f"{record['url']}@{record['vcs_info']['commit_id']}") if "vcs_info" in record else None
    if upstream := _parse(source):
        return upstream
    hint = "Write OWNER/REPO@REVISION, or an https address with @REVISION."
    raise UsageError("--source does not name a repository and a revision", hint)


def _parse(text: str) -> Upstream | None:
    found = _SOURCE.fullmatch(text)
    if not found:
        return None
    return Upstream(found["host"] or found["ssh_host"] or PLACEHOLDER.host, found["repository"], found["revision"])
