"""Who may change an App."""

from collections.abc import Iterator

from guard import Code, Finding, Halt, Proposal, Role, Rule, Skipped, Topic

EDITOR_REQUIRED = Code(
    "editor_required",
    "Whoever asks is not the App's Owner, an Admin of its Workspace or one of its Editors. "
    "It is the verdict's only finding, so a stranger learns nothing of the code.",
    topic=Topic.STRANGER,
    fixed=True,
    example={"actor": {"role": "MEMBER"}},
)


class EditorsOnly(Rule):
    """Only an App's Owner, its Workspace's Admins and its Editors change its code."""

    id = "editors_only"
    codes = (EDITOR_REQUIRED,)
    judges_code = False

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped | Halt]:
        if proposal.actor.role is None:
            yield Skipped.lacking(self.id, "actor.role")
        elif proposal.actor.role not in (Role.OWNER, Role.ADMIN, Role.EDITOR):
            yield EDITOR_REQUIRED.finding(
                "Only the App's Owner and its Editors change its code.",
                fix="Ask the Owner to make you an Editor, or to send this Change for you.",
            )
            yield Halt("Whoever asks may not change this App.")
