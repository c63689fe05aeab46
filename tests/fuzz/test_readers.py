"""The short run of each fuzzer. `make bench ARGS=fuzz` is the long one."""

from contextlib import closing

import pytest

from tests.fuzz.child import Child
from tests.fuzz.harness import fuzz
from tests.fuzz.targets import TARGETS
from tests.support.git import needs_git


@pytest.fixture(scope="module")
def child():
    with closing(Child(seconds=20)) as child:
        yield child


@pytest.mark.parametrize("name", [pytest.param(n, marks=needs_git) if n == "git" else n for n in TARGETS])
def test_damaged_input_breaks_no_reader(name, child):
    assert fuzz(TARGETS[name], child, damaged=range(2 if name == "git" else 10)).faults == []
