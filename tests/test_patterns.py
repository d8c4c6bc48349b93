import importlib
import pkgutil
import re

import denominator
from denominator import patterns


def test_a_deferred_pattern_behaves_as_a_compiled_one():
    assert patterns.regex(r"(a+)b", re.IGNORECASE).findall("AAb ab") == ["AA", "a"]


def test_every_deferred_constant_compiles():
    modules = [
        importlib.import_module(each.name) for each in pkgutil.walk_packages(denominator.__path__, "denominator.")
    ]
    values = [value for module in modules for value in vars(module).values()]
    groups = [value.groups for value in values if type(value) is type(patterns.regex(""))]
    assert len(groups) > 100
