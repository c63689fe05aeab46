import pytest

from guard.testing import codes, verify, write

OLD = "p { color: red }\n" * 20


def refusals(new, old=OLD):
    return codes(verify(write("a.css", new), tree={"a.css": old}).verdict.refusals)


@pytest.mark.parametrize(
    "comment",
    [
        "// ... rest unchanged",
        "// ... existing code ...",
        "# rest of the file remains the same",
        "/* Rest of the component */",
        "{/* \N{HORIZONTAL ELLIPSIS} other routes */}",
        "<!-- keep existing code (header) -->",
        "# (previous methods unchanged)",
        "// Other handlers omitted for brevity",
        "// Your existing code here",
        "// ... same",
        "// No changes below",
        "// Truncated for brevity",
        "-- everything else stays as is",
        "... [truncated]",
        "b { colo\N{HORIZONTAL ELLIPSIS} (truncated)",
        "[... 120 lines truncated ...]",
        "... (45 more lines)",
        "/* [Output truncated at 2,000 characters] */",
        "<response clipped>",
    ],
)
def test_a_comment_for_lost_code(comment):
    assert refusals(f"a {{}}\r\n  {comment}\r\n") == ["elided_code"]


@pytest.mark.parametrize(
    "comment",
    [
        "// Skip the rest of the line",
        "// Return the input unchanged",
        "// REST routes",
        "f(...rest)",
        "// ...",
        "[truncated]",
        "...truncated",
        'text.slice(0, 80) + "... [truncated]"',
        "// The output is truncated",
    ],
)
def test_ordinary_comments_pass(comment):
    assert refusals(comment) == []


def test_it_must_be_new_and_the_file_shrink():
    comment = "/* rest unchanged */\n"
    assert refusals(OLD + comment) == []
    assert refusals(comment, OLD + comment) == []


def test_a_sample_in_a_document_may_leave_things_out():
    sample = write("README.md", "```js\n// ... existing code ...\n```\n")
    assert not verify(sample, tree={"README.md": OLD}).verdict.refusals


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("a {}\n/* Your existing styles */\ni {}\n", [], id="over new code"),
        pytest.param("a {}\n/* Your existing styles */\np { color: red }\n", [], id="over its old code"),
        pytest.param("a {}\n/* Your existing styles */\nb {}\n", ["elided_code"], id="over a gap"),
    ],
)
def test_a_comment_may_label_code_that_is_there(text, expected):
    assert refusals(text, f"a {{}}\n{OLD}b {{}}\n") == expected
