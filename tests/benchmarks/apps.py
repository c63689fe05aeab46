"""Apps of any size, made of published TypeScript."""

import random

from tests.benchmarks.packages import Package

# Its files have the size that Apps' files have.
RXJS = Package("npm", "rxjs", "7.8.1")


def linked_app(size: int) -> dict[str, bytes]:
    """Copies of a real library, each with its own bytes, and modules that tie them into one graph."""
    library = {
        path.removeprefix("package/src/"): data
        for path, data in RXJS.files()
        if path.startswith("package/src/") and path.endswith(".ts")
    }
    copies, chance = size // len(library), random.Random(0)
    files = {
        f"src/lib{copy}/{path}": b"// Copy %d of %d\n%b" % (copy, copies, data)
        for copy in range(copies)
        for path, data in library.items()
    }
    for index in range(size - len(files)):
        uses = [f"./lib{index % copies}", *(f"./m{n}" for n in chance.sample(range(index), min(index, 3)))]
        lines = [f'import * as u{n} from "{name}";\n' for n, name in enumerate(uses)]
        files[f"src/m{index}.ts"] = "".join([*lines, f"export const value = {index};\n"]).encode()
    return files


def vite_files(app: dict[str, bytes]) -> dict[str, bytes]:
    """The files that make a Deploy load the App, so that the forecast must look into it."""
    modules = [path for path in app if path.startswith("src/m") or path.endswith("/index.ts")]
    return {
        "package.json": b'{"scripts": {"build": "vite build"}, "devDependencies": {"vite": "^7.0.0"}}',
        "tsconfig.json": b'{"include": ["src"]}',
        "index.html": b'<script type="module" src="/src/entry.ts"></script>',
        "src/entry.ts": "".join(f'import "/{path}";\n' for path in modules).encode(),
    }
