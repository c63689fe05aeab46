"""Runs the command in a repository, and picks out what its verdict says."""

from tests.support.command import guard


def judged(folder, *words, command="check"):
    return guard(command, *words, "--json", cwd=folder)


def found(done, kind="refusals"):
    return [(finding["code"], finding["path"]) for finding in done.json[kind]]


def waiver(code, paths):
    return f'[[waivers]]\ncode = "{code}"\npaths = ["{paths}"]\nreason = "Made up"\n'
