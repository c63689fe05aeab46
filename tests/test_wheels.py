"""pip finds a wheel of every dependency for each platform that the README lists."""

import re
import subprocess
import sys
import tomllib
from functools import cache
from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import canonicalize_name, parse_wheel_filename

from tests.support.command import ROOT

CONSTRAINTS = ROOT / "constraints.txt"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = [
    Requirement(line) for line in (*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cel"])
]
TABLE = (ROOT / "README.md").read_text("utf-8").partition("| system |")[2].partition("\n\n")[0]
PLATFORMS = re.findall(r"`(\w+)`", TABLE)


@cache
def compiled():
    """Names the dependencies, direct or not, whose wheels differ by platform. The others install anywhere."""
    found, waiting = {}, list(DECLARED)
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[name] = distribution(name)
            waiting += map(Requirement, found[name].requires or ())
    return [name for name, installed in found.items() if "-none-any" not in installed.read_text("WHEEL")]


def tags(platform):
    """Lists the tags of the wheels that Python 3.11 installs on this platform."""
    platforms = [platform]
    if linux := re.fullmatch(r"manylinux_2_(\d+)_(\w+)", platform):
        platforms += [f"manylinux_2_{minor}_{linux[2]}" for minor in range(int(linux[1]))]
        platforms.append(f"manylinux2014_{linux[2]}")
    elif mac := re.fullmatch(r"macosx_(\d+)_0_(\w+)", platform):
        platforms += mac_platforms((int(mac[1]), 0), mac[2])
    return {*cpython_tags((3, 11), ["cp311"], platforms), *compatible_tags((3, 11), "cp311", platforms)}


def pinned_wheels(folder):
    """Asks pip once, since its log names the wheels of every platform, and each run takes seconds."""
    pip = (
        sys.executable,
        "-m",
        "pip",
        "download",
        "--log",
        folder / "log",
        "--disable-pip-version-check",
        "--no-deps",
    )
    command = (*pip, "--only-binary=:all:", "--constraint", CONSTRAINTS, "--dest", folder, *compiled())
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    log = (folder / "log").read_text("utf-8")
    found = {parse_wheel_filename(file.name)[:2]: set() for file in folder.glob("*.whl")}
    for name, version in found:
        pattern = rf"/({name.replace('-', '_')}-{re.escape(str(version))}-[\w.-]+\.whl)"
        for file in re.findall(pattern, log, re.IGNORECASE):
            found[name, version] |= parse_wheel_filename(file)[3]
    return {name: its_tags for (name, _), its_tags in found.items()}


def test_the_pinned_versions_have_wheels_where_the_readme_says(tmp_path):
    wheels = pinned_wheels(tmp_path)

    def lacking(platform):
        return sorted(name for name in compiled() if not wheels[name] & tags(platform))

    assert PLATFORMS
    assert {platform: lacking(platform) for platform in PLATFORMS} == {platform: [] for platform in PLATFORMS}
    assert {"cel-expr-python", "google-re2"} <= set(lacking("musllinux_1_2_x86_64"))


def test_without_the_constraints_macos_gets_no_later_re2_than_the_pinned_one():
    [pinned] = re.findall(r"^google-re2==(.*)", CONSTRAINTS.read_text("utf-8"), re.MULTILINE)
    assert Requirement(f"google-re2<={pinned}; sys_platform == 'darwin'") in DECLARED
