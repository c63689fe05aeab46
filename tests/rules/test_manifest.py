import pytest

from guard import MANIFEST, File
from guard.testing import check, codes, delete, write

NODE = '[build]\nnode = "22"\n'
FUTURE = "future_key = 1\n"


def test_each_mistake_is_placed_and_hides_no_other_refusal():
    verdict = check(write(MANIFEST, 'public_paths = ["/a"]\nname = "My App"\n[web]\ntoolbar = 1\n'))
    assert [(f.code, f.path, f.line, f.details["key"], f.excerpt) for f in verdict.refusals[:2]] == [
        ("invalid_manifest", MANIFEST, 2, "name", 'name = "My App"'),
        ("invalid_manifest", MANIFEST, 4, "web.toolbar", "toolbar = 1"),
    ]
    assert codes(verdict.refusals[2:]) == ["allow_public_required"]
    assert [skip.rule for skip in check(write(MANIFEST, "[web")).skipped] == ["public_paths", "charge"]


@pytest.mark.parametrize(
    "body", [FUTURE, "[web", b"# \xff", "#" * 32769, File(b"# x", symlink=True)], ids=range(5)
)
def test_an_untouched_manifest_is_checked_and_can_be_mended(body):
    [finding] = check(write("a"), tree={MANIFEST: body}).refusals
    assert (finding.code, finding.line) == ("invalid_manifest", 1)
    assert check(write(MANIFEST, ""), tree={MANIFEST: body}).allowed
    assert check(delete(MANIFEST), tree={MANIFEST: body}).allowed


def test_only_the_root_manifest_counts():
    assert check(write(f"docs/{MANIFEST}", FUTURE)).allowed


def test_the_live_manifest_was_accepted_once():
    facts = {"tree": {MANIFEST: FUTURE}, "live_manifest": FUTURE}
    assert check(write("a"), **facts).allowed
    assert codes(check(write("a"), preflight=True, **facts).refusals) == ["invalid_manifest"]
    assert codes(check(write(MANIFEST, FUTURE + "\n"), **facts).refusals) == ["invalid_manifest"]


def test_a_dockerfile_clashes_even_with_the_live_manifest():
    [finding] = check(write("Dockerfile"), tree={MANIFEST: NODE}, live_manifest=NODE).refusals
    assert (finding.details["key"], finding.line) == ("build.node", 2)
    assert check(write(MANIFEST, NODE), delete("Dockerfile"), tree={"Dockerfile": ""}).allowed


@pytest.mark.parametrize(
    ("text", "refusals"),
    [
        ('[web]\nregion = "eu"\nrecognize = true', []),
        ("[disk]\nsize = 1\n[queue]\nany = 1", []),
        ('[[worker]]\nname = "a"\ncommand = "b"\nsize = 1', []),
        ('public_paths = ["/a"]\nweb.region = "eu"', ["allow_public_required"]),
        ("[disk]\nother = 1", ["invalid_manifest"]),
        ("web.toolbar = 1", ["invalid_manifest"]),
        ('"web.region" = 1', ["invalid_manifest"]),
    ],
)
def test_extra_keys_let_in_only_themselves(text, refusals):
    policy = (
        '[rules.manifest]\nextra_keys = ["web.region", "web.toolbar", "disk.size", "queue", "worker.size"]'
    )
    assert codes(check(write(MANIFEST, text), policy=policy).refusals) == refusals


def test_a_list_with_a_mistake_asks_for_no_consent():
    assert codes(check(write(MANIFEST, 'public_paths = ["hooks"]\n')).refusals) == ["invalid_manifest"]
