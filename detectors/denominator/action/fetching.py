"""Finds the base on a checkout that may lack it, by fetching what is missing."""

from __future__ import annotations

import subprocess
from collections.abc import Mapping

from denominator import limits
from denominator.action.runner import log
from denominator.errors import UsageError
from denominator.evidence.checkout.bases import MissingHistory, choose_base
from denominator.evidence.checkout.git import Git, complaint
from denominator.model import Base

_ONLY_OBJECTS = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_NO_PROMPTS = {"SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
_FIX = "Give actions/checkout `fetch-depth: 0`, or name a commit that the checkout has in the input `base`."


def fetched_base(git: Git | None, option: str | None, environ: Mapping[str, str]) -> Base:
    """Raises `UsageError` if the base cannot be had."""
    tried = set()
    while True:
        try:
            return choose_base(git, option, environ)
        except MissingHistory as missing:
            if git is None or missing.fetch in tried:
                raise UsageError(f"{missing.message}, even after `{missing.hint}`", _FIX) from None
            tried.add(missing.fetch)
            log(f"Fetching the base: {missing.hint}")
            if cause := _fetch(git, missing.fetch):
                raise UsageError(f"{missing.message}, and `{missing.hint}` failed: {cause}", _FIX) from None


def _fetch(git: Git, words: tuple[str, ...]) -> str | None:
    """Why it failed, if it did."""
    with git.start("fetch", *_ONLY_OBJECTS, *words, errors=subprocess.PIPE, detached=True, **_NO_PROMPTS) as process:
        try:
            _, errors = process.communicate(timeout=limits.FETCH_SECONDS)
        except subprocess.TimeoutExpired:
            return f"it took more than {limits.FETCH_SECONDS} s"
        finally:
            process.kill()
    return complaint(errors) if process.returncode else None
