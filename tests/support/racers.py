"""`python -m tests.support.racers STORE [SERVER]`: sixteen processes race, and the winners are printed.

A program of its own, since a process that has used gRPC cannot fork.
"""

import gc
import json
import multiprocessing
import sys
from contextlib import ExitStack
from importlib import import_module

from guard import Actor, Client, Control, Role
from tests.support.server import PATIENCE_SECONDS
from tests.support.stores import sql, together

RACERS = [Actor(f"agent-{number}", Role.EDITOR) for number in range(16)]
RACES = ["refuse", "queue", "recover", "recover and promote", "promote"]


def declare(intents, app, number, on_conflict="queue"):
    allow = [f"own/{number}.ts", "src/" if number % 2 else "src/shared.ts"]
    return intents.declare(app, RACERS[number], purpose="Race", allow=allow, on_conflict=on_conflict)


def line_up(intents, url, app, lapsed):
    """Each racer's call and intent: so many lapsed ones, and the rest queued behind them."""
    lapse = f"UPDATE guard_intents SET lease_ends_at = lease_ends_at - 1000 WHERE app_id = '{app}'"
    moves = []
    for number in range(len(RACERS)):
        if 0 < number < lapsed:
            sql(url, lapse)
        moves.append(("recover" if number < lapsed else "promote", declare(intents, app, number).id))
    sql(url, lapse)
    return moves


def main(url, server=None):
    with Control(store=url) as control:
        lapsed = {"recover": len(RACERS), "recover and promote": len(RACERS) // 2, "promote": 1}
        moves = {app: line_up(control.intents, url, app, count) for app, count in lapsed.items()}
    if server:
        # Once for all the racers, who would each import it.
        import_module("guard.client.control")
    gc.freeze()
    start = multiprocessing.get_context("fork").Barrier(len(RACERS))

    def race(number):
        won = {}
        with ExitStack() as stack:
            stack.callback(lambda: len(won) == len(RACES) or start.abort())
            if server:
                intents = stack.enter_context(Client(server)).control.intents
            else:
                intents = stack.enter_context(Control(store=url)).intents
            intents.list("connect first", RACERS[number])
            for app in RACES:
                start.wait(PATIENCE_SECONDS)
                if app in moves:
                    call, intent = moves[app][number]
                    answer = getattr(intents, call)(app, RACERS[number], intent)
                else:
                    answer = declare(intents, app, number, on_conflict=app)
                won[app] = answer.id if answer.edit_allowed else None
        return won

    results = together(len(RACERS), race)
    print(json.dumps({app: [each[app] for each in results if each[app]] for app in RACES}))


if __name__ == "__main__":
    main(*sys.argv[1:])
