"""Says which of a policy's own kinds of key a call must keep out of its answer and out of the store."""

from collections.abc import Iterable

from ..engine.policy import Layer, Policy, later_layers
from ..engine.policy_folder import KINDS, PLANS, WORKSPACES, places_of
from ..keys.own import own_triggers
from ..keys.search import OwnKeys
from ..keys.triggers import Triggers
from ..model.request import App


class PolicyKeys:
    """The kinds that a policy's layers define.

    A call that does not name the App's Plan or Workspace gets the kinds of every Plan or Workspace, since
    any of them may be the App's.
    """

    def __init__(self, policy: Policy) -> None:
        self._first, self._later = _triggers([policy]), later_layers(policy)
        self._of_every = {
            kind: _triggers(layer for place, layer in self._later.items() if place.startswith(kind))
            for kind in KINDS
        }

    def of(self, app: App) -> OwnKeys:
        triggers = [*self._first]
        for place in places_of(app):
            if place in self._later:
                triggers += _triggers([self._later[place]])
        for kind, named in ((PLANS, app.billing.plan), (WORKSPACES, app.workspace)):
            if named is None:
                triggers += self._of_every[kind]
        return OwnKeys(triggers)

    def of_every_app(self) -> OwnKeys:
        return OwnKeys([*self._first, *(each for kind in KINDS for each in self._of_every[kind])])


def _triggers(layers: Iterable[Layer]) -> list[Triggers]:
    """One fast pass for all the kinds of these layers, or none if they have none."""
    kinds = dict.fromkeys((key.name, key.prefix, key.body) for layer in layers for key in layer.values.keys)
    return [own_triggers(tuple(kinds))] if kinds else []
