"""`guard mcp --rehearse`, as its own process."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from guard.testing import write
from tests.support.git import commit, needs_git
from tests.support.rehearsals import APP, CRASH, is_sleeping, needs_sandbox, stalling
from tests.support.server import eventually

SECONDS = f"602.{os.getpid()}"


@needs_git
@needs_sandbox
def test_a_cancelled_call_ends_its_rehearsal_and_the_next_is_answered(tmp_path):
    commit(tmp_path, APP)
    words = ["-m", "guard", "mcp", "--rehearse", f"--tree={tmp_path}"]

    async def talk():
        async with Client(
            StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
        ) as client:

            def verify(code):
                return client.call_tool("verify_change", {"operations": [write("step.js", code).to_dict()]})

            stalled = asyncio.create_task(verify(stalling(SECONDS)))
            await asyncio.to_thread(eventually, lambda: is_sleeping(SECONDS))
            stalled.cancel()
            return (await asyncio.wait_for(verify(CRASH), 30)).structured_content

    answer = asyncio.run(talk())
    assert not is_sleeping(SECONDS)
    assert [(each["code"], each["refuses"]) for each in answer["findings"]] == [("deploy_fails", True)]
    assert "SyntaxError" in answer["findings"][0]["log"]
    assert "The rehearsal on Node" in answer["forecast"]
    assert "No tests" not in answer["not_checked"]
