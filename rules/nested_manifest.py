"""The manifest of an App that lies inside the folder being judged."""

from collections.abc import Iterator

from guard import MANIFEST, Code, Finding, Level, Proposal, Rule, Topic

NESTED_MANIFEST = Code(
    "nested_manifest",
    "In a pre-flight, the Change adds or modifies a `basemodo.toml` below the judged folder. Its App was "
    "not judged as one. In a push, the command still asks for consent to the paths that it opens.",
    topic=Topic.NESTED_APP,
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

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        if not proposal.preflight:
            return
        for path in proposal.written:
            if path.endswith(f"/{MANIFEST}"):
                yield NESTED_MANIFEST.finding(
                    f"{path} is the manifest of another App, which was not judged as one.",
                    fix="Add `--every-app` (in the action, `every-app`), or name its folder with `--tree`.",
                    path=path,
                    operation=proposal.last_operation[path],
                    quotes_app=True,
                )
