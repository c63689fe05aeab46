"""Lists and reads git's objects, in batches. Paths are from the App's root, and keep their odd bytes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from threading import Thread
from typing import IO, NamedTuple, Self

from ..model.errors import InputError
from ..model.tree import File, Tree
from .difference import OwnPolicy
from .progress import progress
from .repository import FETCH_OBJECTS, Repository

EXECUTABLE, SYMLINK, SUBMODULE, ABSENT = "100755", "120000", "160000", "000000"
RAW = ("-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")


class Entry(NamedTuple):
    """What a tree or the index has at a path."""

    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode not in (SYMLINK, SUBMODULE)


def list_tree(repository: Repository, tree: str, root: str, only: str = "") -> dict[str, Entry]:
    """Lists the entries below `root`, or with `only` just those at that path."""
    entries = {}
    for record in list_records(repository, root, only, "ls-tree", "-r", "-z", tree):
        about, _, path = record.partition("\t")
        mode, _, blob = about.split()
        if inside := path_inside(root, path):
            entries[inside] = Entry(mode, blob)
    return entries


def read_policy(
    repository: Repository, root: str, path: str, ref: str, commit: str | None
) -> OwnPolicy | None:
    """The policy file at `path` below `root`, as the commit that `ref` names has it."""
    entry = commit and list_tree(repository, commit, root, path).get(path)
    if not entry:
        return None
    files = list(read_files(repository, [entry])) if entry.is_file else []
    return OwnPolicy(f"{path} as {ref} has it", files[0].data if files else None)


def list_changes(repository: Repository, base: str, tree: str | None, root: str) -> dict[str, Entry | None]:
    """Gives what `tree`, or without one the index, has at each path where it differs from `base`."""
    words: tuple[str, ...]
    if tree is None:
        require_index(repository)
        # `git add --intent-to-add` stages nothing, and a commit would leave the file out.
        words = ("diff-index", "--cached", "--ita-invisible-in-index", *RAW, base)
    else:
        words = ("diff-tree", *RAW, base, tree)
    records = list_records(repository, root, "", *words)
    changes = {}
    for about, path in zip(records[::2], records[1::2], strict=True):
        _, mode, _, blob, status = about.split()
        if status == "U":
            raise InputError(f"{path} has a merge conflict.", "Resolve it, and stage it with `git add`.")
        if inside := path_inside(root, path):
            changes[inside] = None if mode == ABSENT else Entry(mode, blob)
    return changes


def read_files(repository: Repository, entries: Sequence[Entry]) -> Iterator[File]:
    """Reads the entries' files in order, one at a time. A blob that several share is read once."""
    uses = Counter(entry.id for entry in entries)
    blobs, shared = _read_blobs(repository, list(uses)), dict[str, bytes]()
    for mode, blob in progress(entries, "Reading from git", len(entries)):
        data = shared.pop(blob) if blob in shared else next(blobs)
        uses[blob] -= 1
        if uses[blob]:
            shared[blob] = data
        yield File(data, executable=mode == EXECUTABLE, symlink=mode == SYMLINK)


class GitTree(Tree):
    """Files that stay in git until they are asked for, so a search through all of them holds only one."""

    def __init__(
        self, repository: Repository, entries: Mapping[str, Entry], read: Mapping[str, File]
    ) -> None:
        super().__init__(dict.fromkeys(entries, File()))
        self._repository = repository
        self._entries = entries
        self._read = read
        self._reader: Thread | None = None

    def __getitem__(self, path: str) -> File:
        if path in self and path not in self._read:
            # Whoever wants a file that the Change leaves alone usually wants them all, so all are read.
            self._read = dict(self._stream())
        return self._read[path]

    def read_ahead(self) -> None:
        """Starts to read and keep all the files, so that git works while this process does other things."""

        def read_all() -> None:
            # Whoever then asks for a file meets the same error.
            with suppress(InputError):
                self._read = dict(self._files_with(self._read))

        if self._reader is None:
            self._reader = Thread(target=read_all, daemon=True)
            self._reader.start()

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Only the files at the keys of `names`, each under its new name. Nothing is read."""
        read = {names[path]: file for path, file in self._read.items() if path in names}
        return type(self)(self._repository, {new: self._entries[old] for old, new in names.items()}, read)

    def bodies(self) -> Iterator[tuple[str, bytes]]:
        return ((path, file.data or b"") for path, file in self._stream())

    def _stream(self) -> Iterator[tuple[str, File]]:
        if self._reader:
            self._reader.join()
        return self._files_with(self._read)

    def _files_with(self, read: Mapping[str, File]) -> Iterator[tuple[str, File]]:
        rest = read_files(
            self._repository, [each for path, each in self._entries.items() if path not in read]
        )
        for path in self._entries:
            yield path, read[path] if path in read else next(rest)
        # This lets the reader finish, and so clear its progress line.
        next(rest, None)


def list_records(repository: Repository, root: str, only: str, *words: str, stdin: bytes = b"") -> list[str]:
    """Runs git on the paths below `root`, and splits its output at each NUL."""
    within = f"{root}/{only}" if root else only
    listed = repository.run(*words, "--", *filter(None, [within]), stdin=stdin)
    return listed.decode(errors="surrogateescape").split("\0")[:-1]


def path_inside(root: str, path: str) -> str | None:
    """A path of the repository as one of the App, or None if it is no part of the App."""
    prefix = f"{root}/" if root else ""
    inside = path.removeprefix(prefix)
    return inside if path.startswith(prefix) and inside.partition("/")[0] != ".basemodo" else None


def require_index(repository: Repository) -> None:
    """Raises if GIT_INDEX_FILE names no file. git would take it for an empty index, with nothing to find."""
    if (index := repository.env.get("GIT_INDEX_FILE")) is not None and not (repository.top / index).is_file():
        raise InputError(f"GIT_INDEX_FILE names `{index}`, which is no file.", "Run `unset GIT_INDEX_FILE`.")


def _read_blobs(repository: Repository, blobs: Sequence[str]) -> Iterator[bytes]:
    with repository.start("cat-file", "--batch", "--buffer", stdin=PIPE, stderr=DEVNULL) as process:
        assert process.stdout
        # A thread does the asking, since git stops reading while nobody takes its answers.
        asker = Thread(target=_ask, args=(process.stdin, blobs), daemon=True)
        asker.start()
        try:
            for blob in blobs:
                yield _answer(process.stdout, blob)
        finally:
            process.kill()
            asker.join()


def _ask(pipe: IO[bytes], blobs: Sequence[str]) -> None:
    with suppress(OSError), pipe:
        pipe.write("".join(f"{blob}\n" for blob in blobs).encode())


def _answer(pipe: IO[bytes], blob: str) -> bytes:
    found, _, size = pipe.readline().rpartition(b" ")
    if found == f"{blob} blob".encode():
        data = pipe.read(int(size))
        if pipe.read(1) == b"\n":
            return data
    raise InputError("The repository lacks the content of some files, or it is damaged.", FETCH_OBJECTS)
