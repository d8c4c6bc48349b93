"""The issues that a pull request closes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

from denominator.action.github_api import ApiError, GitHubApi
from denominator.action.pull_request import PullRequest
from denominator.errors import Unavailable
from denominator.evidence.formats import value_at

_MOST_ISSUES = 50
_LINKED = """
query($owner: String!, $name: String!, $number: Int!, $most: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      closingIssuesReferences(first: $most) { nodes { number body repository { nameWithOwner } } }
    }
  }
}
"""
_KEYWORD = r"(?<![\w-])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+"
_REPOSITORY = r"([\w-]+/(?!\.\.?[/#])[\w.-]+)"


@dataclass(frozen=True)
class LinkedIssue:
    """Findings name it by `file_name`: `issue-12.md`, or `owner+name+issue-12.md` from another repository."""

    file_name: str
    body: str


def linked_issues(api: GitHubApi, pull: PullRequest, server: str) -> list[LinkedIssue]:
    """Raises `Unavailable` unless every one could be read."""
    owner, _, name = pull.repository.partition("/")
    data = api.query(_LINKED, owner=owner, name=name, number=pull.number, most=_MOST_ISSUES + 1)
    nodes = value_at(data, "repository", "pullRequest", "closingIssuesReferences", "nodes")
    if not isinstance(nodes, list) or not all(nodes):
        raise ApiError("GitHub did not show the linked issues")
    bodies = {}
    for node in nodes:
        home = value_at(node, "repository", "nameWithOwner") or pull.repository
        bodies[home.lower(), value_at(node, "number")] = value_at(node, "body")
    # GitHub links none that the token cannot see, and none by keyword unless the target is the default branch.
    unlisted = [each for each in dict.fromkeys(closing_references(pull, server)) if each not in bodies]
    if len(bodies) + len(unlisted) > _MOST_ISSUES:
        raise Unavailable(f"the pull request closes more than {_MOST_ISSUES} issues", "Split it.")
    for repository, number in unlisted:
        try:
            issue = api.call("GET", f"/repos/{repository}/issues/{number}")
        except ApiError as error:
            raise ApiError(f"{_name(pull, repository, number)}: {error.message}", error.remedy) from None
        if value_at(issue, "number") is None:
            raise ApiError(f"GitHub did not show {_name(pull, repository, number)}")
        if value_at(issue, "pull_request") is None:
            bodies[repository, number] = value_at(issue, "body")
    return [LinkedIssue(_file_name(_name(pull, *issue)), body or "") for issue, body in bodies.items()]


def closing_references(pull: PullRequest, server: str) -> Iterator[tuple[str, int]]:
    """What follows `Fixes` and its like in the description, outside code, quotations and a template's comments."""
    reference = rf"(?:{_REPOSITORY}?#|GH-|{re.escape(server)}/{_REPOSITORY}/issues/)([1-9][0-9]{{0,8}})\b"
    for found in re.finditer(_KEYWORD + reference, "\n".join(_prose(pull.description)), re.IGNORECASE | re.ASCII):
        yield (found[1] or found[2] or pull.repository).lower(), int(found[3])


def _prose(markdown: str) -> Iterator[str]:
    quotations = 0
    for block in MarkdownIt().parse(markdown):
        quotations += block.nesting if block.tag == "blockquote" else 0
        if block.type == "html_block" and block.content.lstrip().startswith("<!--"):
            # Markdown takes the rest of a comment's last line into the comment's block.
            yield block.content.rpartition("-->")[2] if "-->" in block.content else ""
        elif block.children and not quotations:
            parts = (part for part in block.children if part.tag not in ("a", "em", "strong"))
            yield "".join(part.content if part.type == "text" else "\n" for part in parts)


def _file_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "+", name.replace("#", "/issue-")).lstrip("+") + ".md"


def _name(pull: PullRequest, repository: str, number: int) -> str:
    return f"{'' if repository == pull.repository.lower() else repository}#{number}"
