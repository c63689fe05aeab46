"""Aims the addresses in a lock file of Node's at the gateway, and gives them back after its renewal."""

import re
from collections import defaultdict, deque

from .install_node import Install, UninstalledError
from .sandbox import Cell

# The part of a tarball's address that every registry has in common.
_TARBALL = re.compile(rb"/((?:@[^/]++/)?[^/]++/-/.++)")

# By each address at the gateway, the ones that it replaces.
Replaced = dict[bytes, deque[bytes]]


def registry_in(cell: Cell) -> str:
    return f"http://{cell.gateway}/"


def aim_addresses(lock: bytes, install: Install, cell: Cell) -> tuple[bytes, Replaced]:
    """The lock file with each address at the gateway, and by each of those the ones that it replaces."""
    addresses: Replaced = defaultdict(deque)

    def aim(found: re.Match[bytes]) -> bytes:
        if not (tarball := found[2].startswith(b"http") and _TARBALL.search(found[2])):
            raise UninstalledError(doubt="the lock file names a package that is not from a registry")
        address = registry_in(cell).encode() + tarball[1]
        addresses[address].append(found[2])
        return found[1] + address

    return install.fetching.addresses.sub(aim, lock), addresses


def restore_addresses(
    lock: bytes, addresses: Replaced, install: Install, cell: Cell, names_registry: bool
) -> bytes:
    """The lock file with the addresses that it had, and the public registry's for what is new."""
    asks, gateway = install.fetching.own_registry, registry_in(cell).encode()
    if gateway not in lock:
        return lock
    public = "".join(cell.run(asks).log.split()[-1:]) if asks else install.registries.public
    if not public.startswith("https://"):
        raise UninstalledError(doubt="the package manager does not tell its public registry")

    def restore(found: re.Match[bytes]) -> bytes:
        if had := addresses.get(found[2]):
            had.rotate(-1)
            return found[1] + had[-1]
        if not found[2].startswith(gateway):
            return found[0]
        address = f"{public.rstrip('/')}/".encode() + found[2].removeprefix(gateway)
        return found[1] + (address if names_registry else b"")

    return install.fetching.addresses.sub(restore, lock)
