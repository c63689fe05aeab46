"""Finds cycles and reachable files in a graph. Nothing recurses, so a chain may be of any length."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator

Successors = Callable[[str], Iterable[str]]


def groups(paths: Iterable[str], successors: Successors) -> list[tuple[str, ...]]:
    """Finds each sorted set of two or more files that all reach one another, by Gabow's path-based search."""
    position: dict[str, int] = {}  # Each file's index in `stack`, or -1 once its group is known.
    stack: list[str] = []
    starts: list[int] = []
    found = []
    walk: list[tuple[int, Iterator[str]]] = [(-1, iter(paths))]
    while walk:
        here, rest = walk[-1]
        for path in rest:
            if path not in position:
                position[path] = len(stack)
                starts.append(len(stack))
                walk.append((len(stack), iter(successors(path))))
                stack.append(path)
                break
            while 0 <= position[path] < starts[-1]:
                starts.pop()
        else:
            walk.pop()
            if starts and starts[-1] == here:
                group = stack[starts.pop() :]
                del stack[here:]
                position.update(dict.fromkeys(group, -1))
                if len(group) > 1:
                    found.append(tuple(sorted(group)))
    return sorted(found)


def reach(origins: Iterable[str], successors: Successors) -> dict[str, str | None]:
    """Maps each reachable file, nearest first, to the one that it was reached from. An origin has None."""
    came_from: dict[str, str | None] = dict.fromkeys(origins)
    waiting = deque(came_from)
    while waiting:
        path = waiting.popleft()
        for successor in successors(path):
            if successor not in came_from:
                came_from[successor] = path
                waiting.append(successor)
    return came_from


def shortest(path: str, group: Collection[str], successors: Successors) -> list[str]:
    """Finds a shortest cycle within the group. It starts at `path`, and its last file leads back there."""
    came_from = reach([path], lambda file: (other for other in successors(file) if other in group))
    last = next((file for file in came_from if path in successors(file)), None)
    cycle = []
    while last is not None:
        cycle.append(last)
        last = came_from[last]
    return cycle[::-1]
