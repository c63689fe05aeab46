"""Keys, made at run time so that no file here looks like a leak."""

from guard.keys.kind import Rank
from guard.keys.kinds import KINDS
from guard.keys.samples import expand

STRIPE = expand("sk_live_{alnum:24}")
AWS = expand("AKIA{upper:16}")
GITHUB = expand("ghp_{alnum:36}")
PEM = expand(
    "-----BEGIN PRIVATE KEY-----\nMIIEvQ{base64:58}\n"
    + "{base64:64}\n" * 24
    + "{base64:11}=\n-----END PRIVATE KEY-----\n"
)


def _whole_examples(kind):
    literals = [shape.literal for shape in kind.shapes if shape.rank is Rank.FORMAT]
    return [example for example in kind.examples if any(literal in example for literal in literals)]


# The examples that are keys wherever they stand, by kind. The others need a name or a place beside them.
WHOLE = {kind: examples for kind in KINDS if (examples := _whole_examples(kind))}
