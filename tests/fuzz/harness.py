"""Feeds a reader damaged, growing and nested inputs, and lists those that crash it or cost too much."""

import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from tests.fuzz.child import MB, Child
from tests.fuzz.mutations import growing, mutated
from tests.fuzz.nesting import DEPTHS, NESTS, nested

TIMES = 8
# Linear growth is 8 times and quadratic is 64. Below the least time, a ratio is mostly noise.
_WORST_RATIO, _LEAST_SECONDS = 22, 0.15


@dataclass(frozen=True)
class Target:
    """A reader, and valid files for it. `read` takes bytes by name, and any error of it is a fault.

    Only the `seeds` are changed, and `beside` has the other files. The piece that grows takes `size` bytes.
    """

    name: str
    read: Callable[[dict[str, bytes]], object]
    seeds: dict[str, str]
    beside: dict[str, str] = field(default_factory=dict)
    size: int = 12_000

    def files(self):
        return {name: text.encode() for name, text in (self.beside | self.seeds).items()}

    def damaged(self, number):
        """The input that a fault calls `damaged(number)`."""
        chance, files = random.Random(f"{self.name} {number}"), self.files()
        name = chance.choice(list(self.seeds))
        return files | {name: mutated(chance, files[name])}

    def grown(self, number, times=TIMES):
        """The input that a fault calls `grown(number)`. Two files may grow, as costs may multiply."""
        chance, files = random.Random(f"{self.name} {number}"), self.files()
        names = dict.fromkeys(chance.choices(list(self.seeds), k=2))
        return files | {name: growing(chance, files[name])(self.size * times // len(names)) for name in names}

    def nested(self, number, depth):
        """The input that a fault calls `nested(number, depth)`. The number picks from `NESTS`."""
        chance, files = random.Random(f"{self.name} {number}"), self.files()
        nest = NESTS[number % len(NESTS)]
        name = chance.choice(list(self.seeds))
        return files | {name: nested(chance, files[name], nest, depth)}


@dataclass
class Result:
    """The faults that a run found, and the most that any input took."""

    faults: list[str] = field(default_factory=list)
    seconds: float = 0
    peak: int = 0
    ratio: float = 0


def fuzz(target, child, damaged=(), grown=(), nested=()):
    """Tries the inputs with these numbers."""
    run = _Run(target, child)
    if not run.cost("files()", target.files()).fault:
        for number in damaged:
            run.cost(f"damaged({number})", target.damaged(number))
        for number in grown:
            run.check_growth(number)
        for number in nested:
            run.check_nesting(number)
    return run.result


def fuzz_alone(target, seconds=10, **numbers):
    """As `fuzz`, in a child of its own, which gives each input so many seconds."""
    with closing(Child(seconds)) as child:
        return fuzz(target, child, **numbers)


class _Run:
    def __init__(self, target, child):
        self.result = Result()
        self._target = target
        self._child = child

    def cost(self, label, files):
        cost = self._child.run(self._target.read, files)
        if cost.peak > 200 * MB + 10 * sum(map(len, files.values())):
            cost = cost._replace(fault=cost.fault or f"holds {cost.peak // MB} MB")
            self._child.close()
        if cost.fault:
            self.result.faults.append(f"{self._target.name}: {label} {cost.fault}")
        self.result.seconds = max(self.result.seconds, cost.seconds)
        self.result.peak = max(self.result.peak, cost.peak)
        return cost

    def check_growth(self, number):
        ratio = self._ratio(number)
        if ratio > _WORST_RATIO:
            # A busy machine seldom misleads twice. Readers keep their answers, so this needs a new child.
            self._child.close()
            self.cost("files()", self._target.files())
            ratio = min(ratio, self._ratio(number))
        if ratio > _WORST_RATIO:
            fault = f"grown({number}) takes {ratio:.0f} times as long for {TIMES} times the bytes"
            self.result.faults.append(f"{self._target.name}: {fault}")
        self.result.ratio = max(self.result.ratio, ratio)

    def check_nesting(self, number):
        """Goes deeper until the first fault, since greater depths would only show the same one."""
        for depth in DEPTHS:
            if self.cost(f"nested({number}, {depth})", self._target.nested(number, depth)).fault:
                return

    def _ratio(self, number):
        small = self.cost(f"grown({number}, 1)", self._target.grown(number, 1))
        if small.fault:
            return 0
        large = self.cost(f"grown({number})", self._target.grown(number))
        return large.seconds / max(small.seconds, _LEAST_SECONDS / _WORST_RATIO)
