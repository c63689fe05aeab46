"""Where the operator's own npm and pip get packages from. No App's file has a say in it.

See https://docs.npmjs.com/cli/configuring-npm/npmrc and https://pip.pypa.io/en/stable/topics/configuration.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..model.frozen import frozen

# Asks a registry for only what an install needs to know of each version.
BRIEF_VERSIONS = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8"
_PIPS = ([sys.executable, "-I", "-m", "pip"], ["pip3"], ["pip"])
_SETTING = re.compile(r"^[ \t]*+([^\s#;=][^=\n]*+)=[ \t]*+(\"[^\n]*\"|'[^\n]*'|[^;#\r\n]*+)", re.MULTILINE)
_VARIABLE = re.compile(r"\$\{(\w+)\??\}")
# What each command has printed, by its words and its variables.
_printed: dict[object, str] = {}


@frozen()
class Source:
    """One registry, index or page of links."""

    # It ends with a slash, unless it is a page of links. It holds no credentials.
    address: str
    authorization: str = field(default="", repr=False)
    # A file of the certificates to trust, or whether to check them at all.
    trusts: str | bool = True
    # The files of the operator's own certificate and its key.
    certificate: str | tuple[str, str] | None = None
    proxy: str = field(default="", repr=False)
    # It lists the files of every package on one page.
    is_flat: bool = False
    # More certificates to trust beside the usual ones, as PEM.
    also_trusts: str = ""


def npmrc_settings(text: str) -> list[tuple[str, str]]:
    """The names and values in an .npmrc, in order."""
    return [(name.strip(), value.strip().strip("\"'")) for name, value in _SETTING.findall(text)]


def node_settings() -> dict[str, str]:
    """The operator's settings of npm. Its own `config` command is slow, and withholds credentials."""
    given = {
        name[11:] if name[11:].startswith("//") else name[11:].lower().replace("_", "-"): value
        for name, value in os.environ.items()
        if name.lower().startswith("npm_config_") and value
    }
    settings = _npmrc(given.get("userconfig", "~/.npmrc")) | given
    prefix = settings.get("prefix") or Path(shutil.which("node") or "/usr/bin/node").resolve().parents[1]
    return _npmrc(settings.get("globalconfig", f"{prefix}/etc/npmrc")) | settings


def node_source(settings: Mapping[str, str], address: str) -> Source:
    """A registry, with the credentials that the settings give for the longest start of its address."""
    address = address.rstrip("/") + "/"
    own: dict[str, str] = {}
    for name in sorted(settings, key=lambda name: name.rfind(":")):
        start, _, key = name.rpartition(":")
        if start.startswith("//") and address.partition(":")[2].startswith(start.rstrip("/") + "/"):
            own[key] = settings[name]
    address, authorization = _without_credentials(address)
    if "_authToken" in own:
        authorization = f"Bearer {own['_authToken']}"
    elif "_auth" in own:
        authorization = f"Basic {own['_auth']}"
    elif "username" in own:
        authorization = _basic(own["username"], b64decode(own.get("_password", "")).decode())
    return Source(
        address,
        authorization,
        settings.get("strict-ssl") != "false" and (settings.get("cafile") or True),
        (own["certfile"], own["keyfile"]) if {"certfile", "keyfile"} <= own.keys() else None,
        settings.get("https-proxy") or settings.get("proxy", ""),
        also_trusts=settings.get("ca", "").replace("\\n", "\n")
        or _text(os.getenv("NODE_EXTRA_CA_CERTS", "")),
    )


def public_node_registry() -> str:
    """The registry that npm uses when nothing is set. It is empty if npm is not installed."""
    unset = ["--userconfig", os.devnull, "--globalconfig", f"{os.devnull}/none"]
    return _lasting_output(["npm", "config", "get", "registry", *unset], {"PATH": os.environ.get("PATH", "")})


def python_sources() -> list[Source]:
    """The operator's indexes and pages of links. There are none if pip is not installed."""
    for pip in _PIPS:
        listed = re.findall(r"(?m)^([\w:]+)\.([\w-]+)=('.*'|\".*\")$", _output([*pip, "config", "list"]))
        settings = {
            name: str(ast.literal_eval(value))
            for wanted in ("global", "install", ":env:")
            for section, name, value in listed
            if section == wanted
        }
        if index := settings.get("index-url") or _default_index(pip):
            indexes = [] if settings.get("no-index", "").lower() in ("1", "true", "yes", "on") else [index]
            indexes += settings.get("extra-index-url", "").split() if indexes else []
            return [
                *(_python_source(settings, each.rstrip("/") + "/", False) for each in indexes),
                *(_python_source(settings, each, True) for each in settings.get("find-links", "").split()),
            ]
    return []


def public_python_index() -> str:
    """The index that pip uses when nothing is set. It is empty if pip is not installed."""
    unset = {"PATH": os.environ.get("PATH", ""), "PIP_CONFIG_FILE": os.devnull}
    return next(filter(None, (_default_index(pip, unset) for pip in _PIPS)), "")


def _default_index(pip: Sequence[str], variables: Mapping[str, str] = os.environ) -> str:
    usage = _lasting_output([*pip, "download", "--help"], {**variables, "COLUMNS": "1000"})
    found = re.search(r"--index-url\b[^(]*\(default:?\s+(\S+?)\)", usage)
    return found[1] if found else ""


def _python_source(settings: Mapping[str, str], address: str, is_flat: bool) -> Source:
    if "://" not in address:
        address = Path(address).expanduser().resolve().as_uri()
    address, authorization = _without_credentials(address)
    parts = urlsplit(address)
    is_checked = {parts.netloc, parts.hostname}.isdisjoint(settings.get("trusted-host", "").split())
    trusts = is_checked and (settings.get("cert") or True)
    return Source(
        address, authorization, trusts, settings.get("client-cert"), settings.get("proxy", ""), is_flat
    )


def _npmrc(path: str) -> dict[str, str]:
    return dict(npmrc_settings(_VARIABLE.sub(lambda found: os.getenv(found[1], ""), _text(path))))


def _text(path: str) -> str:
    with suppress(OSError):
        return Path(path).expanduser().read_text("utf-8-sig", "replace")
    return ""


def _without_credentials(address: str) -> tuple[str, str]:
    """The address less its user and password, and the header that stands for those."""
    parts = urlsplit(address)
    if parts.username is None:
        return address, ""
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return bare, _basic(unquote(parts.username), unquote(parts.password or ""))


def _basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()


def _lasting_output(command: Sequence[str], environment: Mapping[str, str]) -> str:
    """For a slow command that tells a tool's own default. A process runs it again only if it has failed."""
    key = (*command, *sorted(environment.items()))
    _printed[key] = _printed.get(key) or _output(command, environment)
    return _printed[key]


def _output(command: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
    """What a command prints, or nothing if it fails. It runs at the root, far from any App's settings."""
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(
            command, cwd="/", env=environment, stderr=subprocess.DEVNULL, text=True, timeout=30
        ).strip()
    return ""
