"""The usual ranges are settled without the library, and must get the answer that it would give."""

from itertools import product

import nodesemver
import pytest

from guard.project.ranges import misses

RELEASES = [".".join(parts) for parts in product(["0", "2", "10"], repeat=3)]


@pytest.mark.parametrize("sign", ["^", "~"], ids=["caret", "tilde"])
def test_a_caret_and_a_tilde_agree_with_node_semver(sign):
    for least in RELEASES:
        allowed = nodesemver.make_range(sign + least, loose=True)
        for version in (*RELEASES, f"{least}-beta", "2.10.3-rc.1"):
            assert misses(version, sign + least) != allowed.test(version), (version, least)
