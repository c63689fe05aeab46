import json
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import MANIFEST, Deploy, Guard, Role
from guard.testing import APP, check, codes, request, write


def manifest(public=(), callers=()):
    return f"public_paths = {json.dumps(public, indent=1)}\ncallers.paths = {json.dumps(callers)}\n"


def judge(new, live="", **facts):
    return check(write(MANIFEST, new), live_manifest=live, **facts)


@pytest.mark.parametrize(
    ("live", "new", "opened"),
    [
        ([], ["/b", "/a", "/b"], ["/a", "/b"]),
        (["/a", "/b", "/c"], ["/b", "/a"], []),
        (["/a"], ["/a/*", "/a/", "/A"], ["/A", "/a/", "/a/*"]),
        (["/a/*"], ["/a/", "/a/b/*", "/a", "/ab"], ["/a", "/ab"]),
        (["/*"], ["/", "/b/*"], []),
        (["/[ab]", "/c*"], ["/a", "/cd"], ["/a", "/cd"]),
    ],
)
def test_what_the_live_list_covers(live, new, opened):
    details = [finding.details for finding in judge(manifest(new), manifest(live)).refusals]
    assert details == ([{"public_paths": opened, "callers_paths": []}] if opened else [])


def test_each_list_is_compared_with_its_own():
    [finding] = judge(manifest(["/a"], ["/b"]), manifest(["/b"], ["/a"])).refusals
    assert finding.details == {"public_paths": ["/a"], "callers_paths": ["/b"]}


def test_the_line_is_the_first_opened_entrys_and_no_part_of_the_fingerprint():
    one, moved, other = (
        judge(manifest(new), manifest(["/a"])).refusals[0] for new in (["/b"], ["/a", "/b"], ["/c"])
    )
    assert (one.line, moved.line) == (2, 3)
    assert one.fingerprint == moved.fingerprint != other.fingerprint


@pytest.mark.parametrize(
    ("role", "flag", "refusals"),
    [
        (Role.OWNER, True, []),
        (Role.ADMIN, True, []),
        (Role.OWNER, False, ["allow_public_required"]),
        (Role.EDITOR, True, ["opens_paths_owner_only"]),
        (Role.EDITOR, False, ["opens_paths_owner_only"]),
    ],
)
def test_whose_consent_counts(role, flag, refusals):
    verdict = judge(manifest(["/a"]), role=role, allow_public=flag)
    assert (codes(verdict.refusals), codes(verdict.warnings)) == (
        refusals,
        [] if refusals else ["opens_paths"],
    )


def test_paths_from_a_base_that_is_not_live_still_need_consent():
    tree = {MANIFEST: manifest(["/a"])}
    [finding] = check(write("a"), tree=tree).refusals
    assert finding.details["inherited"] is True
    assert "wait" in finding.fix
    assert "inherited" not in judge(manifest(["/a", "/b"]), tree=tree).refusals[0].details


def paths(segments, depth):
    return ["/" + "/".join(parts) for n in range(1, depth + 1) for parts in product(segments, repeat=n)]


# One level deeper than any entry, and with a segment that no entry has.
URLS = paths(["a", "ab", "A", "z", ""], 3)
PLAIN = paths(["a", "ab", "A"], 2)
LISTS = st.lists(
    st.sampled_from([path + end for path in PLAIN for end in ("", "/", "/*")] + ["/", "/*"]), max_size=4
)
GUARD = Guard()


def reachable(entries):
    """The URL paths that the entries match, worked out segment by segment."""

    def match(entry, url):
        if entry[-1] == "*":
            return len(url) >= len(entry) and url[: len(entry) - 1] == entry[:-1]
        return url == entry

    return {url for url in URLS for entry in entries if match(entry.split("/"), url.split("/"))}


@given(
    st.data(),
    st.tuples(LISTS, LISTS),
    st.tuples(LISTS, LISTS),
    st.sampled_from([Role.OWNER, Role.EDITOR]),
    st.booleans(),
)
def test_a_path_becomes_reachable_exactly_with_the_owners_consent(data, live, base, role, flag):
    # Half of the lists only repeat the live one, or nearly every Change would open something.
    new = [data.draw(st.one_of(LISTS, st.just(entries[1:]))) for entries in live]
    facts = {"tree": {MANIFEST: manifest(*base)}, "live_manifest": manifest(*live)}
    facts["app"] = replace(APP, deploys=[Deploy("d2", "FAILED"), Deploy("d1", "LIVE")])
    verdict = GUARD.check(
        request(write(MANIFEST, manifest(*new)), role=role, allow_public=flag, **facts)
    ).verdict
    widens = any(reachable(after) - reachable(before) for before, after in zip(live, new, strict=True))
    assert verdict.allowed == (not widens or (flag and role is Role.OWNER))


@pytest.mark.parametrize(("live", "named"), [("public_paths = [", True), ("", False), ("later = 1", False)])
def test_a_live_manifest_that_cannot_be_read_is_named_as_the_cause(live, named):
    [refusal] = judge('public_paths = ["/a"]', live).refusals
    assert ("live manifest is not readable" in refusal.fix) == named


@pytest.mark.parametrize(
    "part", ["%2e%2E", ".%2e", "%252e%252e", "..;x", "a%5Cb", "a%252fb", "%00", "%c0%ae"]
)
def test_no_spelling_of_a_way_up_is_covered(part):
    assert codes(judge(manifest([f"/a/{part}/b"]), manifest(["/a/*"])).refusals) == ["invalid_manifest"]
    assert judge(manifest(["/a/caf%C3%A9%20x;v=1"]), manifest(["/a/*"])).allowed
