"""Tells what part a file plays in an App, by its name alone."""

from collections.abc import Iterable
from enum import StrEnum

from ..manifest.read import MANIFEST
from ..syntax.language import has_name
from ..syntax.table import language_of


class Profile(StrEnum):
    """The kind of a Change: the first of these to which any path that it touches belongs."""

    CODE = "code"
    DEPENDENCIES = "dependencies"
    CONFIGURATION = "configuration"
    ASSETS = "assets"
    DOCUMENTATION = "documentation"


class Caution(StrEnum):
    """A kind of file that deserves a second look before an edit. Its text is the reason to show."""

    MANIFEST = "the manifest, which says what runs and what is public"
    INSTRUCTIONS = "instructions that agents follow"
    MIGRATION = "a migration, which may have run already"
    DOCKERFILE = "a Dockerfile, which says how the App is built"
    LOCK_FILE = "a lock file, which its package manager writes"


# These are patterns as `has_name` takes them, and each is compiled when it is first used.
_LOCK = r"package-lock\.json | npm-shrinkwrap\.json | pnpm-lock\.yaml | go\.sum | [^/]+\.lockb?"
_PACKAGES = r"""package\.json | pyproject\.toml | Pipfile | Gemfile | Cargo\.toml | go\.mod | composer\.json
    | (?:\w+[-_])?(?:requirements|constraints)(?:[-_.][^/]*)?\.(?:txt|in) | requirements/[^/]+\.(?:txt|in)"""
_DOCKERFILE = r"(?:Docker|Container)file(?:\.(?!md\Z)[^/]+)? | [^/]+\.dockerfile"
_AGENT = r"""(?:AGENTS?|CLAUDE|GEMINI|SKILL)(?:\.local|\.override)?\.md | copilot-instructions\.md
    | \.(?:cursor|windsurf|cline)rules | [^/]+\.(?:mdc|instructions\.md|prompt\.md)
    | \.(?:claude|cursor|windsurf|clinerules|codex|gemini)/.+"""
_MIGRATION = r"(?:migrations|db/migrate|alembic/versions)/.+ | drizzle/[^/]+\.sql"
_SETTINGS = r"""\.[^/]+ | [^/]+\.(?:toml|ya?ml|ini|cfg|conf|config\.json) | Procfile | Makefile
    | (?:[jt]sconfig(?:\.[^/]+)?|deno|biome|turbo|vercel|renovate|components|nodemon)\.jsonc?
    | \.(?:github|vscode|devcontainer)/[^/]+\.json | CODEOWNERS | (?:runtime|robots|CMakeLists)\.txt"""
_ASSET = (
    r"[^/]*\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|woff2?|[ot]tf|eot|mp[34]|m4a|wav|ogg|webm|mov|pdf)"
)
_PROSE = r"[^/]*\.(?:mdx?|markdown|rst|adoc|txt) | README|LICEN[CS]E|COPYING|NOTICE|CHANGELOG|AUTHORS"

_PROFILES = (
    (_AGENT, Profile.CONFIGURATION),
    (_LOCK, Profile.DEPENDENCIES),
    (_PACKAGES, Profile.DEPENDENCIES),
    (_DOCKERFILE, Profile.CONFIGURATION),
    (_SETTINGS, Profile.CONFIGURATION),
    (_ASSET, Profile.ASSETS),
    (_PROSE, Profile.DOCUMENTATION),
)
_REASONS = (
    (_AGENT, Caution.INSTRUCTIONS),
    (_MIGRATION, Caution.MIGRATION),
    (_DOCKERFILE, Caution.DOCKERFILE),
    (_LOCK, Caution.LOCK_FILE),
)


def profile_of(paths: Iterable[str]) -> Profile | None:
    """The profile of a Change that touches these paths. None if there are no paths."""
    found = set(map(_profile_of_file, paths))
    return next((profile for profile in Profile if profile in found), None)


def _profile_of_file(path: str) -> Profile:
    if (language := language_of(path)) and has_name(path, language.config_names):
        return Profile.CONFIGURATION
    return next((profile for names, profile in _PROFILES if has_name(path, names)), Profile.CODE)


def is_test(path: str) -> bool:
    """Whether it is a source file that is named as a test is, or lies in a folder of tests."""
    language = language_of(path)
    return language is not None and has_name(path, language.test_names)


def is_migration(path: str) -> bool:
    return has_name(path, _MIGRATION)


def is_media(path: str) -> bool:
    """Whether it is a picture, a font or the like. Those are most of the bytes of many Apps."""
    return has_name(path, _ASSET)


def is_lock_file(path: str) -> bool:
    return has_name(path, _LOCK)


def why_review(path: str) -> Caution | None:
    """Why a file deserves a second look before an edit, if it does."""
    if path == MANIFEST:
        return Caution.MANIFEST
    return next((reason for names, reason in _REASONS if has_name(path, names)), None)
