"""The real pre-commit installs the hook from a git copy of this source, and real commits meet it."""

import sys

import yaml

from tests.ci.repositories import MANIFEST, OPENED, example
from tests.support.command import ROOT
from tests.support.keys import STRIPE
from tests.support.wheelhouse import commit_source


# One test, since installing is nearly all of its time and parallel workers would each do it.
def test_the_hook_stands_between_a_key_and_a_commit(origin, tmp_path, pip_variables):
    variables = {
        **pip_variables,
        "PRE_COMMIT_HOME": tmp_path / "pre-commit",
        "PIP_CONSTRAINT": (ROOT / "constraints.txt").as_uri(),
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
    }
    config = example("repos:")
    [repo] = config["repos"]
    source = tmp_path / "the guard"
    repo |= {"repo": source.as_uri(), "rev": commit_source(source)}

    def commit(files):
        origin.stage({**files, ".pre-commit-config.yaml": yaml.safe_dump(config)})
        before = origin.head
        done = origin.run("git", "commit", "--message=Change the App", **variables)
        assert (done.status == 0) == (origin.head != before)
        assert STRIPE not in done.out + done.err
        return done

    origin.commit({"apps/crm/basemodo.toml": MANIFEST})
    assert origin.run(sys.executable, "-m", "pre_commit", "install", **variables).status == 0

    # As the manual has it, with the App in a folder.
    refused = commit({"apps/crm/pay.js": STRIPE})
    assert (refused.status, "secret_in_code" in refused.err) == (1, True), refused.err
    assert commit({"apps/crm/pay.js": "pay();\n", "outside.js": STRIPE}).status == 0

    broken = {"apps/crm/pay.js": 'import "./missing.js";\n'}
    refused = commit(broken)
    assert (refused.status, "missing.js" in refused.err) == (1, True), refused.err
    repo["hooks"][0]["id"] = "basemodo-guard"
    assert commit(broken).status == 0
    [environment] = (tmp_path / "pre-commit").glob("*/py_env*")
    assert origin.run(environment / "bin/python", "-c", "import cel_expr_python").status == 0

    del repo["hooks"][0]["args"]
    refused = commit({"pay.js": STRIPE})
    assert (refused.status, "pay.js:1" in refused.err) == (1, True)
    assert commit({"pay.js": "pay();\n"}).status == 0
    opened = commit({"basemodo.toml": OPENED})
    assert (opened.status, "/admin" in opened.err) == (0, True)

    # `commit --all` stages into an index of its own.
    origin.write({"server.js": STRIPE})
    refused = origin.run("git", "commit", "--all", "--message=All", **variables)
    assert (refused.status, "server.js:1" in refused.err) == (1, True)
