import re

import pytest

from guard.control.radius import BlastLevel, BlastRadius, Cycle, Import
from guard.model.page import PathNote, page
from guard.reports.mermaid import MAX_ARROWS, MAX_FILES, render

AWKWARD = [
    'a"]; b["c.ts',
    "app/[id]/(shop)/{a}|b.tsx",
    "`code`.ts",
    "%%{init: {}}%%.ts",
    "#35;&amp;<b>.ts",
    "pkg/__init__.py",
    "a direction TB b.ts",
    "fa:fa-user $$x$$ *a*.ts",
    "www.example.com/a.ts",
    "- 1. end",
    "größe/表.ts",
]


def radius(origins, imports=(), unknown=(), **sections):
    return BlastRadius(
        level=BlastLevel.MEDIUM,
        origins=page(origins, 1000),
        imports=page([Import(*each) for each in imports], 1000),
        unknown=page(unknown, 0),
        **{name: page(items, 1000) for name, items in sections.items()},
    )


def test_the_picture():
    drawn = radius(
        ["src/db_pool.ts"],
        [("src/a-b.ts", "src/db_pool.ts"), ("main.ts", "src/a-b.ts")],
        [PathNote("x.ts", "too large")],
        cycles=[Cycle(["src/db_pool.ts", "src/a-b.ts"], 2)],
        processes=["web"],
    )
    assert render(drawn).splitlines() == [
        "flowchart LR",
        '  n0["src/a-b.ts"]',
        '  n1["src/db_pool.ts"]',
        '  n2["main.ts"]',
        "  n0 -. cycle .-> n1",
        "  n2 --> n0",
        "  n1 -. cycle .-> n0",
        '  caption(["blast radius: medium<br>processes: web<br>unknown, so there may be more: 1"])',
        "  classDef origin stroke-width:4px",
        "  class n1 origin",
    ]


def test_a_cycle_that_was_cut_is_not_closed():
    assert render(radius(["a"], cycles=[Cycle(["a", "b", "c"], 500)])).count(".->") == 2


@pytest.mark.parametrize("path", [*AWKWARD, "a\nclick n0\r\x1b.ts"])
def test_a_path_stays_text(path):
    label = re.fullmatch(r'  n0\["((?:[\w./-]|#\d+;)+)"\]', render(radius([path])).splitlines()[1])[1]
    assert "__" not in label
    shown = re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label)
    assert shown == (path if path in AWKWARD else r"a\nclick n0\r\u001b.ts")


@pytest.mark.parametrize("origins", [1, 30, 1000])
def test_it_is_bounded_and_says_what_it_left_out(origins):
    names = [f"{'😀' * 300}{n}" for n in range(2000)]
    imports = [(names[1000 + n // origins], names[n % origins]) for n in range(1000)]
    text = render(radius(names[:origins], imports, processes=names))
    assert len(text) < 50_000
    assert len(re.findall(r"n\d+\[", text)) <= MAX_FILES
    assert 0 < text.count("-->") <= MAX_ARROWS
    assert f"imports not drawn: {1000 - text.count('-->')}" in text
