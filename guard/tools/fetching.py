"""How one of Node's managers installs in two steps: a fetch that runs no code, and the rest offline."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..model.lazy import lazy_regex
from ..project.values import load_yaml, text_of
from ..project.workspace import PNPM_WORKSPACE
from .registries import npmrc_settings
from .relocking import Relocking

# Gives the bytes of one of the App's files, which are empty if it is missing.
Read = Callable[[str], bytes]

MODULES = "node_modules"
# Where a manager keeps its downloads, in the App's folder. Tools pass over any folder with this last name.
STORE = f".rehearsal/{MODULES}"
# node-gyp takes Node's headers from the installation that this names, and otherwise downloads them.
HEADERS_VARIABLE = "npm_config_nodedir"
# A log that shows a request to somewhere else, another version of the manager, or a failed native build.
UNSURE = lazy_regex(
    r"ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNRE|ETIMEDOUT|Connection(?:Refused|Closed)|FailedToOpenSocket"
    r"|DNSResolve|ls-remote|git clone|NO_OFFLINE|in offline mode|LOCKFILE_BREAKING_CHANGE|BAD_PM_VERSION"
    r"|Unknown lockfile version|Unsupported option name|EBADDEVENGINES|gyp ERR!|transport '\w+' not allowed"
    r"|A fetch starts no program|has been blocked because|isn't supported by any available"
    r"|Unrecognized or legacy configuration|variable not found \("
)
# A package that is asked for by an address, or by a repository's short name such as `user/name`.
ELSEWHERE = lazy_regex(r"(?!(?:npm|workspace|catalog|file|link):|[$.~/])[^:/]*+[:/]")
# The scripts that an install runs of a package, and of the App itself with any manager.
PACKAGE_EVENTS = ("preinstall", "install", "postinstall")
APP_EVENT = lazy_regex(r"(?:pre|post)?(?:install|prepare|publish|dependencies)|pnpm:devPreinstall")
# With this file, a package is compiled even if it has no script.
NATIVE_BUILD_FILE = "binding.gyp"
# Packages whose scripts only make or check their own binary, or print a notice. Those of others, such as
# Prisma's, may read or write the App's files.
SELF_CONTAINED = lazy_regex(
    r"esbuild|@swc/core|@tailwindcss/oxide|@parcel/watcher|unrs-resolver|sharp|core-js(?:-pure)?|es5-ext"
    r"|protobufjs|better-sqlite3|sqlite3|bcrypt|argon2|bufferutil|utf-8-validate|msgpackr-extract|vue-demi"
)
_ADDRESS = rb"(?:https?|git[+\w]*|github|gitlab|bitbucket|ssh)[:@][^\s\"',}]*"
BERRY_SETTINGS = ".yarnrc.yml"
# The files of which a fetch gets the harmless settings.
SETTINGS = (".npmrc", PNPM_WORKSPACE, BERRY_SETTINGS)
# The settings that name no address, program or path, in lower case and without dashes.
_HARMLESS = lazy_regex(
    r"legacypeerdeps|strictpeerdep\w+|force|omit|include|optional|enginestrict|installlinks|installstrategy"
    r"|save\w*|fund|audit|loglevel|progress|updatenotifier|ignorescripts|enableprepostscripts|preferdedupe"
    r"|autoinstallpeers|nodelinker|shamefullyhoist|(?:public)?hoist\w*|dedupe\w+|resolutionmode"
    r"|(?:link|prefer|inject)workspacepackages|excludelinksfromlockfile|peerssuffixmaxlength"
    r"|packages|catalogs?|overrides|packageextensions|peerdependencyrules|min(?:imum)?releaseage\w*"
    r"|(?:only|never|ignored)builtdependencies|allowbuilds|(?:patched|ignoredoptional)dependencies"
    r"|compressionlevel|checksumbehavior|supportedarchitectures|enabletransparentworkspaces"
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Fetching:
    """Flags go after the install's command. In them, `$REGISTRY` and `$STORE` are set."""

    # With these, the install runs no code of the App's or of a package's.
    flags: str
    # A command that only fills the store, in place of the install. The App then keeps its own lock file.
    fill: str = ""
    # The package and the version that the manager itself is fetched as, unless it is this machine's.
    program: Mapping[str, str] = field(default_factory=dict)
    # The install that writes a lock file, and keeps what it can of one. It is empty if the App needs its own.
    resolve: str = ""
    # The lock file that it writes, and a command that makes one from a lock file of another name.
    lock_file: str
    convert: str = ""
    # A regex for what stands before a package's address in the lock file.
    before_address: str
    # A command that prints the public registry's address, if the manager has one of its own.
    own_registry: str = ""
    # With these, the install runs again from the store alone, and with its scripts.
    offline_flags: str = ""
    # A manager without such flags keeps node_modules. Given the App's own scripts, this is the
    # command that finishes the install. It is empty if there is nothing to do.
    finish: Callable[[Mapping[str, str], Read], str] | None = None
    # If that fails: for each optional package, a command that builds it alone, or removes it and fails.
    try_optional: Callable[[Read], list[str]] = lambda read: []
    # What the manager needs whenever it runs without a network.
    environment: Mapping[str, str] = field(default_factory=dict)
    # The files that a fetch never gets, each with what it must hold to matter to one.
    withheld: Mapping[str, bytes] = field(default_factory=dict)
    # Another way that this App needs, or else a clause that says why it cannot be installed.
    instead: Callable[[Read], "Fetching | str | None"] = lambda read: None
    # How it renews a lock file, given that file. A text is a clause that says why it cannot.
    relock: Callable[[bytes, Read], Relocking | str]

    @property
    def addresses(self) -> re.Pattern[bytes]:
        """Matches what stands before a package's address in the lock file, and that address."""
        return re.compile(b"(%s)(%s)" % (self.before_address.encode(), _ADDRESS))


def harmless_settings(path: str, data: bytes) -> tuple[bytes, bool]:
    """A file of settings with only the harmless ones, and whether that is all of them."""
    if path in (PNPM_WORKSPACE, BERRY_SETTINGS):
        return _harmless_yaml(data)
    settings = npmrc_settings(text_of(data))
    lines = [f"{name}={value}\n" for name, value in settings if _is_harmless(name) and value.isprintable()]
    return "".join(lines).encode(), len(lines) == len(settings)


def _harmless_yaml(data: bytes) -> tuple[bytes, bool]:
    """Each value keeps its quotes or its lack of them, by which the manager tells `false` from a text."""
    import yaml

    # This also turns away what is too deep to be composed, or multiplied by aliases.
    if not (values := load_yaml(data)):
        return b"{}", values is not None
    *_, document = yaml.compose_all(text_of(data), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    document.value = [(name, value) for name, value in document.value if _is_harmless(name.value)]
    return yaml.serialize(document, Dumper=yaml.BaseDumper).encode(), all(map(_is_harmless, values))


def _is_harmless(name: object) -> bool:
    return bool(_HARMLESS.fullmatch(str(name).removesuffix("[]").replace("-", "").lower()))
