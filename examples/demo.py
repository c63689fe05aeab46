"""Starts a guard server, sends it four Changes to the App in app/, and prints its verdicts."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from guard import MANIFEST, Client, GuardError, Policy, Request, ServerError
from guard.cli.streams import style_of, write
from guard.engine.catalogue import Catalogue
from guard.keys.samples import expand
from guard.reports import text
from guard.reports.report import Report
from guard.reports.style import BOLD
from guard.session.verifying import forecast_line
from guard.sources.facts import read_facts
from guard.sources.folder import read_folder

HERE = Path(__file__).parent
KEY = "sk_live_{alnum:24}"
STEPS: tuple[tuple[str, str, list[str]], ...] = (
    ("allowed.json", "A small Change", []),
    (
        "refused.json",
        "A Change with four mistakes, all named at once",
        ["passage_ambiguous", "passage_not_found", "secret_in_code", "allow_public_required"],
    ),
    ("mended.json", "The same Change, mended as the verdict said", []),
)


def main() -> int:
    style = style_of(sys.stdout)
    fixed = {name for name, code in Catalogue(Policy()).for_check.codes.items() if code.fixed}
    with server() as client:
        for name, title, expected in STEPS:
            verdict = client.check(request(name)).verdict
            write(sys.stdout, f"\n{style.paint(f'== {title}', BOLD)}\n\n")
            write(sys.stdout, text.render(Report(verdict, f"examples/changes/{name}", (), fixed), style))
            if [finding.code for finding in verdict.refusals] != expected:
                print(f"The demo expected {expected or 'no refusals'}.", file=sys.stderr)
                return 1
        write(sys.stdout, f"\n{style.paint('== A Change that may land, but would not deploy', BOLD)}\n\n")
        answer = client.control.verify(request("misnamed.json"))
        report = Report(answer.verdict, "examples/changes/misnamed.json", (), fixed)
        write(sys.stdout, text.render(replace(report, forecast=forecast_line(answer.deploy)), style))
        if answer.deploy.forecast != "web_exited":
            print("The demo expected the forecast web_exited.", file=sys.stderr)
            return 1
    return 0


def request(name: str) -> Request:
    """What the platform would send: the Change as it came, the base Deploy's files, and its own facts."""
    files = read_folder(str(HERE / "app")).files
    return replace(
        read_facts(str(HERE / "facts.json")),
        # The key is made up here, so that no file in the repository looks like a leak.
        change=(HERE / "changes" / name).read_text("utf-8").replace(KEY, expand(KEY)),
        base_tree=files,
        live_manifest=(HERE / "app" / MANIFEST).read_text("utf-8"),
        preflight=False,
    )


@contextmanager
def server() -> Iterator[Client]:
    command = [sys.executable, "-m", "guard", "serve", "--listen", "127.0.0.1:0"]
    write(sys.stdout, f"$ {' '.join(command[2:])}\n")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            with Client(address_of(process)) as client:
                yield client
        finally:
            process.terminate()


def address_of(process: subprocess.Popen[str]) -> str:
    """Waits until the server says which port it took."""
    for line in process.stderr or ():
        write(sys.stdout, line)
        if address := line.partition("listening on ")[2].strip():
            return address
    raise ServerError("The server did not start.", "See what it printed above.")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except GuardError as error:
        sys.exit(str(error))
