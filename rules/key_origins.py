"""Tells the keys that a push only carries along, by a rename or a merge, from those that it brings."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from posixpath import basename

from guard import Finding, Key, Proposal


class Origins:
    """Where a push's files came from. `refusal` gives the finding that a key would be at a path."""

    def __init__(self, proposal: Proposal, refusal: Callable[[Key, str], Finding]) -> None:
        self._proposal = proposal
        self._refusal = refusal

    def old_keys(self, keys: Sequence[Key], path: str) -> set[int]:
        """The offsets of a written file's keys that would refuse, though the push is not to blame."""
        if not self._proposal.push:
            return set()
        if path in self._merged and path in self._proposal.base:
            old = self._keys_at(path)
        elif source := self._renamed_from(path):
            old = [key for key in self._keys_at(source) if self._refuses_but_for_baseline(key, source)]
        else:
            return set()
        secrets = {key.secret for key in old}
        return {key.start for key in keys if key.secret in secrets and self._refuses(key, path)}

    def _refuses(self, key: Key, path: str) -> bool:
        return key.certainty == "key" and self._proposal.would_refuse(self._refusal(key, path))

    def _refuses_but_for_baseline(self, key: Key, path: str) -> bool:
        """Whether only a waiver by fingerprint, if any, covers the key there.

        A key that leaves a waived folder is new to the App. One that a baseline names is just an old key.
        """
        refusal = self._refusal(key, path)
        formerly = refusal.formerly and replace(refusal.formerly, fingerprint="")
        return self._proposal.would_refuse(replace(refusal, fingerprint="", formerly=formerly))

    def _keys_at(self, path: str) -> list[Key]:
        keys, _ = self._proposal.keys.scan(self._proposal.base[path].data or b"", path)
        return [key for key in keys if key.certainty == "key"]

    def _renamed_from(self, path: str) -> str | None:
        """A deleted file with the same bytes. Each stands for one new file, so a second copy is new."""
        sources = self._deleted.get(bytes(self._proposal.written[path]))
        if not sources or path in self._proposal.base:
            return None
        source = next((each for each in sources if basename(each) == basename(path)), sources[0])
        sources.remove(source)
        return source

    @cached_property
    def _merged(self) -> set[str]:
        history = self._proposal.request.history
        return set(history.merged if history else ())

    @cached_property
    def _deleted(self) -> dict[bytes, list[str]]:
        by_content, base = defaultdict(list), self._proposal.base
        for path, file in self._proposal.changed.items():
            if file is None and (data := base[path].data) and not base[path].symlink:
                by_content[bytes(data)].append(path)
        return by_content
