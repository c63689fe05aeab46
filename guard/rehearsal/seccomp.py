"""A filter of system calls, for what namespaces leave open. See seccomp(2), and `--seccomp` in bwrap(1)."""

import errno
import socket
import struct
from typing import NamedTuple


class Calls(NamedTuple):
    """One kind of processor: its number in <linux/audit.h>, and those of its system calls."""

    architecture: int
    socket: int
    # The user's keyrings are inherited, and may hold credentials.
    keyrings: tuple[int, ...]
    # What shmget and msgget make belongs to no process, so the meter would miss it.
    hidden_memory: tuple[int, ...]


PROCESSORS = {
    "x86_64": Calls(0xC000003E, 41, keyrings=(248, 249, 250), hidden_memory=(29, 68)),
    "aarch64": Calls(0xC00000B7, 198, keyrings=(217, 218, 219), hidden_memory=(194, 186)),
}
# A ring can make sockets without the call that is filtered here.
_IO_URING_SETUP = 425
# The calls of the x32 interface have other numbers, from this one up.
_X32 = 0x40000000
# Other families, such as a virtual machine's sockets to its host, may ignore the network's namespace.
_AF_NETLINK = 16
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, _AF_NETLINK)

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000


def filter_for(calls: Calls) -> bytes:
    """The filter, as classic BPF. What it withholds fails as on a kernel that lacks it."""
    missing, allow = _step(_RETURN, _FAIL | errno.ENOSYS), _step(_RETURN, _ALLOW)
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, calls.architecture, skip_if_so=1), missing]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32, skip_if_not=1), missing]
    for number in (*calls.keyrings, *calls.hidden_memory, _IO_URING_SETUP):
        steps += [_step(_IF_EQUAL, number, skip_if_not=1), missing]
    steps += [_step(_IF_EQUAL, calls.socket, skip_if_so=1), allow, _step(_LOAD, _FIRST_ARGUMENT)]
    for family in _FAMILIES:
        steps += [_step(_IF_EQUAL, family, skip_if_not=1), allow]
    return b"".join([*steps, _step(_RETURN, _FAIL | errno.EAFNOSUPPORT)])


def _step(operation: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_so, skip_if_not, value)
