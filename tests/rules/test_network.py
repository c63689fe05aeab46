import pytest

from guard import MANIFEST
from guard.testing import check, delete, write

LIVE = '[network]\nallow = ["api.example.com", "*.cdn.example.com"]\n'


def warnings(operation, live=LIVE, **more):
    return check(operation, tree={MANIFEST: live}, live_manifest=live, **more).warnings


def allowing(*hosts):
    return write(MANIFEST, f"[network]\nallow = {list(hosts)}\n")


@pytest.mark.parametrize(
    ("operation", "hosts"),
    [
        (delete(MANIFEST), []),
        (allowing(), []),
        (allowing("*.example.com"), ["*.example.com"]),
        (allowing("api.example.com", "cdn.example.com"), ["cdn.example.com"]),
    ],
)
def test_dropping_or_widening_the_list_warns(operation, hosts):
    [finding] = warnings(operation)
    assert (finding.code, finding.details["hosts"]) == ("opens_network", hosts)


def test_narrowing_it_or_starting_one_does_not():
    assert warnings(allowing("API.example.com", "*.eu.cdn.example.com")) == []
    assert warnings(allowing("api.example.com"), live="") == []
