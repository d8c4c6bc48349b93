"""An analysis is cached wherever it is declared, and a plugin's failure is its own."""

import importlib
import os
import sys

import pytest

from denominator.evidence.cache import Cache
from denominator.facts import HOLLOW_FUNCTIONS
from denominator.source import analysis, store
from support.source import index

FILES = {"a.py": "def save(row, mode='w'):\n    return True\n", "b.py": "def load(): ...\n"}
PLUGIN = """\
import os
from typing import NamedTuple
from denominator.source.analysis import Analysis
from acme.words import PREFIX

class Named(NamedTuple):
    name: str
    process: int

def find(module):
    {first}
    return [Named(PREFIX + each.name, os.getpid()) for each in module.definitions]

NAMES = Analysis(Named, {find})
"""


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Installs the package `acme`, as a new process would see it, and gives its analysis."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(analysis, "_eager", dict(analysis._eager))

    def forget():
        for name in ("acme", "acme.words", "acme.rule"):
            sys.modules.pop(name, None)
        analysis._plugin_version.cache_clear()
        analysis._finder.cache_clear()

    def install(prefix="", first="pass", find="find"):
        forget()
        (tmp_path / "acme").mkdir(exist_ok=True)
        (tmp_path / "acme/__init__.py").write_text("")
        (tmp_path / "acme/words.py").write_text(f"PREFIX = {prefix!r}\n")
        (tmp_path / "acme/rule.py").write_text(PLUGIN.format(first=first, find=find))
        importlib.invalidate_caches()
        return importlib.import_module("acme.rule").NAMES

    yield install
    forget()


@pytest.fixture(params=["in process", "in workers"])
def anywhere(request, monkeypatch):
    if request.param == "in workers":
        monkeypatch.setattr(store, "_BYTES_WORTH_WORKERS", 0)


def names(source, declared):
    return [fact.name for _, fact in source.each(declared)]


def test_a_plugins_facts_are_cached(plugin, tmp_path, monkeypatch):
    cache = Cache(tmp_path / "cache")
    assert names(index(FILES, cache=cache), plugin()) == ["save", "load"]
    monkeypatch.setattr(analysis, "_parse", None)
    assert names(index(FILES, cache=cache), plugin()) == ["save", "load"]


def test_a_change_anywhere_in_the_plugin_renews_its_facts(plugin, tmp_path):
    cache = Cache(tmp_path / "cache")
    assert names(index(FILES, cache=cache), plugin()) == ["save", "load"]
    assert names(index(FILES, cache=cache), plugin(prefix="_")) == ["_save", "_load"]


def test_a_worker_finds_an_analysis_by_its_module_even_if_it_prints(plugin, monkeypatch):
    monkeypatch.setattr(store, "_BYTES_WORTH_WORKERS", 0)
    declared = plugin(first="print('hello', flush=True)")
    found = [fact for _, fact in index(FILES).each(declared)]
    assert [fact.name for fact in found] == ["save", "load"]
    assert os.getpid() not in {fact.process for fact in found}


def test_a_lambda_still_works(plugin, anywhere):
    assert names(index(FILES), plugin(find="lambda module: find(module)")) == ["save", "load"]


def test_facts_that_cannot_be_stored_still_arrive(plugin, anywhere):
    assert names(index(FILES), plugin(first="return [Named(Named('x', 0), 0)]")) == [("x", 0), ("x", 0)]


def test_a_crash_reaches_only_the_rule_that_asks(plugin, anywhere):
    declared, source = plugin(first="1 / 0"), index(FILES)
    assert source.coverage() == (2, ())
    assert "save" in [fact.qualified for _, fact in source.each(HOLLOW_FUNCTIONS)]
    with pytest.raises(ZeroDivisionError):
        names(source, declared)


def test_a_plugin_that_ends_its_worker_leaves_the_files_readable(plugin, monkeypatch):
    monkeypatch.setattr(store, "_BYTES_WORTH_WORKERS", 0)
    plugin(first="os._exit(1)")
    assert index(FILES).coverage() == (2, ())
