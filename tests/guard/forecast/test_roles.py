import pytest

from guard.project.roles import Profile, is_test, profile_of, why_review

PATHS = {
    Profile.CODE: "src/a.ts index.html a.css data.json app/constraints.py",
    Profile.DEPENDENCIES: "package.json web/yarn.lock bun.lockb requirements-dev.txt requirements/base.txt",
    Profile.CONFIGURATION: "basemodo.toml Dockerfile AGENTS.md web/CLAUDE.md .gitignore vite.config.ts",
    Profile.ASSETS: "logo.PNG fonts/a.woff2",
    Profile.DOCUMENTATION: "README.md docs/a.rst LICENSE notes.txt",
}


@pytest.mark.parametrize(
    ("profile", "path"), [(kind, path) for kind in PATHS for path in PATHS[kind].split()]
)
def test_profile_of_one_path(profile, path):
    assert profile_of([path]) is profile


def test_the_first_profile_wins():
    assert profile_of(["README.md", "uv.lock", "logo.png"]) is Profile.DEPENDENCIES
    assert profile_of([]) is None


def test_is_test():
    tests = ["a.test.ts", "src/a.spec.jsx", "src/__tests__/a.js", "test_a.py", "a_test.py", "shop/tests.py"]
    others = ["latest.ts", "contest.py", "tests/data.json", "src/testing.py", "attests/a.py"]
    assert list(filter(is_test, tests + others)) == tests


def test_why_review():
    reviewed = ["basemodo.toml", "shop/migrations/0001.py", "Dockerfile", "uv.lock", "AGENTS.md"]
    assert list(filter(why_review, [*reviewed, "README.md", "src/a.ts"])) == reviewed
