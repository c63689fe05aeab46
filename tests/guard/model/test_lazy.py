"""A pattern that is compiled on first use must not hide a mistake until then."""

import re
from importlib import import_module

import pytest

from guard.model.lazy import lazy_regex
from tests.support.command import ROOT


def test_a_pattern_is_compiled_only_to_be_used():
    assert lazy_regex("a+", re.IGNORECASE).findall("bAa") == ["Aa"]
    broken = lazy_regex("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")


def test_every_named_lazy_pattern_compiles():
    kind, compiled = type(lazy_regex("")), []
    for folder, package in (("guard", "guard"), ("rules", "guard_rules")):
        for file in (ROOT / folder).rglob("*.py"):
            if b"lazy_regex" in file.read_bytes():
                module = import_module(
                    ".".join([package, *file.relative_to(ROOT / folder).with_suffix("").parts])
                )
                compiled += [each.search for each in vars(module).values() if type(each) is kind]
    assert len(compiled) > 200
