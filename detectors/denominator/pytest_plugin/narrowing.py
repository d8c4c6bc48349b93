"""Whether the person who started pytest asked for less than the whole suite."""

from __future__ import annotations

import os
import shlex

import pytest

_FILTERS = ("-k", "-m", "--deselect", "--ignore", "--ignore-glob")
# By `dest`: pytest's own, then those of pytest-split, pytest-shard, pytest-test-groups, pytest-testmon, pytest-picked.
_PARTIAL = {
    "lf": "--lf",
    "stepwise": "--stepwise",
    "splits": "sharding",
    "shard_id": "sharding",
    "test-group-count": "sharding",
    "testmon": "--testmon",
    "picked": "--picked",
}


def narrowed_by(config: pytest.Config) -> str:
    """Empty for a full run. What the configuration file adds is part of every run, so it narrows none."""
    for word in (*config.invocation_params.args, *shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))):
        option = str(word).partition("=")[0] if str(word).startswith("--") else str(word)[:2]
        if option in _FILTERS:
            return option
    for name, shown in _PARTIAL.items():
        if getattr(config.option, name, None):
            return shown
    if (getattr(config.option, "num_shards", None) or 1) > 1:
        return "sharding"
    for shown, value in (("-k", config.option.keyword), ("-m", config.option.markexpr)):
        # As in `-qk name`.
        if value and value in config.invocation_params.args:
            return shown
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        return ""
    places = {(config.invocation_params.dir / each).resolve() for each in config.args}
    return "" if config.rootpath.resolve() in places else "the paths given"
