"""What is kept between rehearsals."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from guard.model.errors import GuardError
from guard.rehearsal.cache import Cache


def writes(text):
    return lambda folder: (folder / "file").write_text(text)


def test_an_entry_is_made_once_until_it_is_too_old(tmp_path):
    cache = Cache(tmp_path)
    first = cache.folder("a", writes("first"))
    assert cache.folder("a", writes("second"), max_age=1000) == first
    assert (cache.folder("a", writes("third"), max_age=0) / "file").read_text() == "third"
    assert (first / "file").read_text() == "first"


def test_nothing_is_kept_of_a_failure(tmp_path):
    with pytest.raises(ZeroDivisionError):
        Cache(tmp_path).folder("a", lambda folder: writes("half")(folder) / 0)
    assert list(tmp_path.glob("*/*")) == []


def test_two_runs_at_once_both_get_a_whole_entry(tmp_path):
    both = threading.Barrier(2)

    def run(_):
        return Cache(tmp_path).folder("a", lambda folder: (both.wait(10), writes("whole")(folder)))

    with ThreadPoolExecutor() as pool:
        assert [(each / "file").read_text() for each in pool.map(run, range(2))] == ["whole"] * 2


@pytest.mark.parametrize(("busy", "kept"), [(0, "ac"), (1000, "abc")], ids=["idle", "perhaps in use"])
def test_the_entry_that_was_used_longest_ago_is_evicted(tmp_path, busy, kept):
    cache = Cache(tmp_path, limit_bytes=250_000, busy_seconds=busy)
    for key in "abac":
        cache.folder(key, writes("x" * 100_000))
    assert "".join(key for key in "abc" if cache.find(key)) == kept


def test_only_its_owner_can_enter_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GUARD_CACHE", str(tmp_path))
    with Cache.default().scratch() as folder:
        assert folder.is_relative_to(tmp_path)
    assert (Cache.default().root.stat().st_mode & 0o777, folder.exists()) == (0o700, False)


def test_a_cache_that_cannot_be_written_says_how_to_mend_it(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(GuardError, match="cannot be written") as raised:
        Cache(tmp_path / "file").find("a")
    assert "GUARD_CACHE" in raised.value.fix
