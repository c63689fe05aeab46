"""Real receipts to hold claims against."""

from functools import cache

from guard import Control, Guard
from guard.engine.policy import Policy
from guard.testing import delete, request, write

CONTROL = Control()
TREE = {
    "src/cart.js": 'import "./gone.js";\n',
    "src/tax.js": "export const tax = 1;\n",
    "src/old.css": "<<<<<<< HEAD\na {}\n=======\nb {}\n>>>>>>> main\n",
}


def receipt_of(*operations, policy="", strictness="ci", **facts):
    control = Control(Guard(Policy(policy))) if policy else CONTROL
    return control.verify(request(*operations, **facts), strictness=strictness, return_receipt=True).receipt


@cache
def mixed():
    """The Change that docs/claims.md describes."""
    cycle = write("src/cart.js", 'import "./tax.js";\n'), write("src/tax.js", 'import "./cart.js";\n')
    return receipt_of(*cycle, tree=TREE)


@cache
def clean():
    return receipt_of(write("docs/guide.md", "# Guide\n"), write("README.md", "Hello\n"))


def receipt_listing(files):
    """The receipt of a Change with these files, written as `+added`, `-deleted` or `modified`."""
    names = files.split()
    tree = {name.lstrip("-"): "" for name in names if name[0] != "+"}
    operations = [delete(name[1:]) if name[0] == "-" else write(name.lstrip("+"), "\n") for name in names]
    receipt = receipt_of(*operations, tree=tree)
    assert len(receipt.files) == len(names)
    return receipt


def fingerprint(code):
    return next(finding.fingerprint for finding in mixed().findings if finding.code == code)


def statuses(receipt, text="", *claims):
    return ", ".join(claim.status for claim in CONTROL.claims(receipt, text, claims=claims).claims)
