import random

import pytest

from guard import Codebase, File
from guard.syntax.read import read
from guard.testing import codes, delete, verify, write

VITE = {
    "package.json": '{"devDependencies": {"vite": "7", "vue": "3", "sass": "1"}}',
    "index.html": '<link rel="icon" href="/icon.svg"><script type="module" src="/src/main.js"></script>',
    "public/icon.svg": "<svg/>",
    "src/main.js": 'import "./App.vue";\nimport "./site.css";\n',
    "src/site.css": '@import "colors.css";\nbody { background: url(./paper.png) }\n',
    "src/colors.css": "",
    "src/paper.png": "",
    "src/App.vue": '<script setup>import "./money.js"</script><template><img src="./logo.png"></template>'
    '<style lang="scss">@use "./sizes";</style>',
    "src/money.js": "",
    "src/logo.png": "",
    "src/_sizes.scss": "",
}


def reading(path, text):
    return read(path, text.encode())


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("a.html", '<SCRIPT type=module src=a.js></SCRIPT><!-- <script src="b.js"> -->', {"a.js": "import"}),
        ("a.html", '<script type="module">import "./a.js"</script>', {"./a.js": "import"}),
        ("a.html", '<script src="a.js"></script><img src="//example.com/a.png">', {"a.js": "link"}),
        ("a.html", '<script src="{{ url }}"></script>{# <img src="a.png"> #}<img src="<%= a %>">', {}),
        (
            "a.css",
            '/* @import "x"; */ @import url(a.css); a {} @import "b";',
            {"a.css": "asset", "b": "link"},
        ),
        ("a.scss", '// @use "x";\n@use "./a"; @use "sass:math";', {"./a": "asset"}),
        ("a.vue", '<template><img :src="a"></template><style src="./a.css"></style>', {"./a.css": "asset"}),
        ("a.svelte", '<svelte:head><script>import "./x"</script></svelte:head><img src={a}>', {}),
        (
            "a.astro",
            '<script>import "./a"</script><script is:inline>import "./b"</script>',
            {"./a": "import"},
        ),
    ],
)
def test_what_a_file_names(path, text, found):
    assert {each.specifier: each.form for each in reading(path, text).imports} == found


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.vue", '<script setup lang="ts">{}</script><template><my-card/><!-- <Old/> --> Old</template>'),
        ("a.svelte", '<script lang="ts">{}</script><MyCard/><!-- <Old/> --> Old'),
        ("a.astro", "\ufeff---\r\n{}\r\n---\r\n<MyCard/><!-- <Old/> --> Old"),
    ],
)
def test_a_name_in_the_template_is_used(path, text):
    text = text.format('import MyCard from "./card"; import Old from "./old";')
    card, old = reading(path, text).imports
    assert (card.erased, old.erased, card.offset) == ("", "unused", text.encode().index(b'"./card'))


@pytest.mark.parametrize(
    ("path", "text", "what"),
    [
        ("a.vue", "<template><div><p></div></template>", "`<p>` is never closed"),
        ("a.vue", "<template><br></p></template>", "`</p>` closes nothing"),
        ("a.vue", "<template/><style>a {", "`<style>` is never closed"),
        ("a.svelte", "{#if a}<p>", "`{#if}` is never closed"),
        ("a.svelte", "{#each a as b}<div>{/each}", "`<div>` is never closed"),
        ("a.svelte", "<div><Card></div>", "`<Card>` is never closed"),
        ("a.svelte", "{:else}", "`{:else}` is in no block"),
        ("a.astro", "---\nconst a = 1;\n<h1>{a}</h1>", "the front matter is never closed with `---`"),
    ],
)
def test_a_sure_fault(path, text, what):
    assert reading(path, text).fault[1:3] == (what, True)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.vue", '<template><p :a="b > c">{{ a <b }}<br></p><textarea><p></textarea></template>'),
        ("a.vue", '<template lang="pug">p <b></template><docs><p></docs>'),
        ("a.vue", '<script setup lang="ts" generic="T extends A<B>">let a: T // b</script>'),
        ("a.svelte", "<ul>{#each a as b}<li>{b <c}{/each}</ul><div><span></div>"),
        ("a.svelte", """<a on:click={() => a > b} b="{c ? "}" : `${d}>`}">{e.replace(/['}]/, "<p>")}</a>"""),
        ("a.vue", "<template><input></input><command>a</command></template\n"),
        ("a.vue", '<template><textarea>{{ "</textarea>" }}</textarea></template>'),
        ("a.svelte", "<a href=/>b</a><div // a/>\n/* { */><!--></div>--></div>"),
        ("a.svelte", "{#if a}{a! / b}{/if}<i>{c / d}</i><style>/* </style> */</style>"),
        ("a.astro", "---\nconst a = `\n---\n`;\nif (a) return Astro.redirect('/');\n---\n<p>"),
        ("a.html", "{% if a %}<div>{% endif %}<script type=module>let a = {{ a }</script>"),
    ],
)
def test_valid_files_have_no_fault(path, text):
    assert reading(path, text).fault is None


@pytest.mark.parametrize("name", ["main.js", "colors.css", "money.js", "logo.png", "_sizes.scss"])
def test_the_build_needs_what_the_page_reaches(name):
    answer = verify(delete(f"src/{name}"), tree=VITE)
    assert "broken_import" in codes(answer.verdict.refusals)
    assert answer.deploy.forecast == "build_failed"


@pytest.mark.parametrize("path", ["public/icon.svg", "src/paper.png"])
def test_a_lost_picture_only_warns(path):
    answer = verify(delete(path), tree=VITE)
    assert (codes(answer.verdict.refusals), codes(answer.verdict.warnings)) == ([], ["broken_import"])
    assert not answer.deploy.forecast


@pytest.mark.parametrize(
    ("path", "tree", "refusals"),
    [
        ("about.html", {"index.html": ""}, ["broken_import"]),
        ("templates/a.html", {"requirements.txt": "flask"}, []),
        ("public/index.html", {"package.json": "{}"}, []),
    ],
)
def test_only_a_server_may_answer_an_address_without_a_file(path, tree, refusals):
    page = '<script src="/a.js"></script><script type="module" src="b.js"></script>'
    assert sorted(set(codes(verify(write(path, page), tree=tree).verdict.refusals))) == refusals


def test_every_file_reaches_the_page():
    code = Codebase({path: File(text.encode()) for path, text in VITE.items()})
    assert [path for path in VITE if "index.html" not in code.reaching([path])] == ["package.json"]


@pytest.mark.parametrize("suffix", ["vue", "svelte", "astro", "html", "css", "scss"])
def test_any_text_is_read(suffix):
    pieces = "<script> </script> <template> <style> <a </a> > { } {{ {#if {/if} ` ' \" = /"
    pieces += " --- \n @import url( <!--"
    choose = random.Random(1).choices
    for _ in range(300):
        text = "".join(choose(pieces.split(" "), k=12))
        fault = reading(f"a.{suffix}", text).fault
        assert fault is None or 0 <= fault.offset <= len(text)
