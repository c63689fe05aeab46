"""A declaration as people type it gets its plain meaning, or an error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Actor, Control, RequestError
from guard.contract.scope import Scope
from guard.control.intents.validation import files_of, scope_of
from tests.support.keys import STRIPE


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        *((typed, "src/") for typed in ("./src/", "src\\", "src//", "src", "src/**", "src/**/*", "src/.")),
        *((typed, "./") for typed in (".", "./", "**")),
        *((typed, "src/a.ts") for typed in (".\\src\\a.ts", "src/a.ts/", "lib/../src/a.ts")),
        *((typed, typed) for typed in ("new/", "app/[id]/(shop)/{slug}.tsx", "odd*.txt", "año.md")),
    ],
)
def test_plain_meaning(typed, plain):
    assert scope_of([typed], (), (), ["src/a.ts", "odd*.txt"]).allow == [plain]


@pytest.mark.parametrize("typed", ["src\\db\\", "./src/db/", "src\\db\\*.sql", "**/*.sql", " *.sql"])
def test_a_pattern_as_typed(typed):
    scope = scope_of(["."], (), [typed], ())
    assert (scope.forbids("src/db/a.sql"), scope.forbids("src/a.ts")) == (True, False)


def test_a_folder_is_one_without_its_slash_or_a_tree():
    scope = scope_of(["src"], (), (), ())
    assert (scope.allows("src/a.ts"), scope.allows("src2/a.ts")) == (True, False)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"allow": []}, "scope is empty"),
        ({"allow": [" "]}, "is empty"),
        *(({"allow": [path]}, "outside the App") for path in ("../a", "/etc/a", "C:\\a", "a/../..", "/")),
        *(({"related": [path]}, "is a pattern") for path in ("src/*.ts", "a.{js,ts}", "**/a", "!a")),
        ({"allow": [".git/config"]}, "belongs to git"),
        ({"allow": ["a.ts "]}, "space"),
        ({"allow": ["a" * 5000]}, "longer"),
        ({"allow": [str(n) for n in range(1001)]}, "more than 1,000"),
        *(
            ({name: [text]}, "control character")
            for name in ("allow", "forbid")
            for text in ("a\0", "\ud800")
        ),
        *(({name: [f"a/{STRIPE}"]}, "holds a key") for name in ("allow", "related", "forbid")),
        ({"forbid": ["../a"]}, "outside the App"),
        ({"forbid": ["# a"]}, "matches nothing"),
        ({"forbid": ["!a"]}, "lets nothing out"),
        *(({"purpose": text}, "purpose") for text in ("", " \n", "a\0", "\ud800", "a" * 1001)),
        *(({"ttl_seconds": seconds}, "60 to 86,400") for seconds in (0, 59, 86_401)),
        *(({"lease_seconds": seconds}, "60 to 600") for seconds in (-1, 59, 601)),
        ({"on_conflict": "wait"}, "refuse, queue"),
        ({"limit": 1001}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
def test_a_mistake_is_an_error_and_stores_nothing(sqlite_url, wrong, said):
    with Control(store=sqlite_url) as control:
        with pytest.raises(RequestError, match=said) as caught:
            control.intents.declare("app", Actor("ann"), **{"purpose": "Work", "allow": ["a"], **wrong})
        assert STRIPE not in str(caught.value)
        assert control.intents.list("app", Actor("ann")).total == 0


@pytest.mark.parametrize("typed", ["src/", ".", "../a", "", "a\0"])
def test_only_files_of_the_app_are_checked(typed):
    with pytest.raises(RequestError):
        files_of([typed])


_PATHS = st.lists(st.sampled_from(["a", "ab", "b"]), min_size=1, max_size=3).map("/".join)
_SCOPES = st.lists(_PATHS | _PATHS.map("{}/".format), min_size=1, max_size=3).map(Scope)


@given(_SCOPES, _SCOPES, _PATHS)
def test_two_scopes_overlap_exactly_where_both_allow(one, other, path):
    assert one.overlap(other) == other.overlap(one)
    assert Scope(one.overlap(other)).allows(path) == (one.allows(path) and other.allows(path))
