"""Where an App's code lives."""

from collections.abc import Iterator

from guard import PLATFORM_DOCS, Code, Finding, Proposal, Rule, Skipped, Topic

CODE_ON_GITHUB = Code(
    "code_on_github",
    "The App is linked to GitHub, and its code lives there.",
    topic=Topic.ANY_CHANGE,
    page=PLATFORM_DOCS,
    details={"repository": "The linked repository, as owner/name."},
    example={"app": {"github_repository": "acme/crm"}},
)


class CodeOnGitHub(Rule):
    """An App linked to GitHub takes its code from there, so it takes no Changes."""

    id = "code_on_github"
    codes = (CODE_ON_GITHUB,)
    judges_code = False
    binds_push = False

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped]:
        repository = proposal.app.github_repository
        if repository is None:
            yield Skipped.lacking(self.id, "app.github_repository")
        elif repository:
            yield CODE_ON_GITHUB.finding(
                f"The code of {proposal.app.title} lives on GitHub, in {repository}.",
                fix=f"Commit the change in a clone of {repository}, and `git push` it there.",
                repository=repository,
            )
