"""The manifest of an App that lies inside the folder being judged."""

from collections.abc import Iterator

from guard import MANIFEST, Code, Finding, Level, Proposal, Rule

NESTED_MANIFEST = Code(
    "nested_manifest",
    "In a pre-flight, the Change adds or modifies a `basemodo.toml` below the judged folder. It was not read "
    "as a manifest, so the paths that it opens and the workers that it adds were not judged.",
    level=Level.WARN,
    example={
        "preflight": True,
        "change": {"operations": [{"op": "write", "path": f"web/{MANIFEST}", "content": 'name = "web"\n'}]},
    },
)


class NestedManifest(Rule):
    """An App in a subfolder is not passed in silence."""

    id = "nested_manifest"
    codes = (NESTED_MANIFEST,)
    gives_way = True

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        for path in proposal.written if proposal.preflight else ():
            if path.endswith(f"/{MANIFEST}"):
                yield NESTED_MANIFEST.finding(
                    f"{path} was not read as a manifest, so what it opens was not judged.",
                    fix="Add `--every-app` (in the action, `every-app`), or name its folder with `--tree`.",
                    path=path,
                    operation=proposal.last_operation[path],
                    quotes_app=True,
                )
