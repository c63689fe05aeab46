"""Real stores for tests: a SQLite file, and a database in a PostgreSQL that the tests start themselves."""

import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import traceback
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import text

from guard import Control
from guard.store.database import Store
from guard.store.engines import engine_for, parse
from guard.store.schema import metadata
from tests.support.server import PATIENCE_SECONDS, eventually, free_address, serve

PASSWORD = "never-shown-7"
KINDS = ("sqlite", "postgresql")
only_in_sqlite = pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)


class Postgres:
    """On loopback, in a temporary folder. `initdb` refuses root, so root runs it as the user `postgres`."""

    def __init__(self):
        programs = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
        if not (initdb := next(filter(None, programs), None)):
            pytest.skip("PostgreSQL's initdb is not installed")
        self.bin = Path(initdb).resolve().parent
        self._user = "postgres" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="guard-postgres-"))
        self.address = free_address()
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, self._user)
        options = (
            "--username=guard",
            "--auth=scram-sha-256",
            "--pwfile=password",
            "--encoding=UTF8",
            "--no-sync",
        )
        self._run("initdb", "data", "--locale=C.UTF-8", *options)

    def start(self):
        host, _, port = self.address.partition(":")
        # No test cuts the power, and a write that was not synced outlives a process's crash.
        options = f"-h {host} -p {port} -k '' -c max_connections=200 -c fsync=off"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "--wait", "start")

    def stop(self):
        """At once, as a crash would."""
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "--wait", "stop")

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """Stops this server's processes. The kernel still accepts connections, and takes their bytes."""
        leader = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        stopped = [leader]
        try:
            os.kill(leader, signal.SIGSTOP)
            children = subprocess.run(["pgrep", "-P", str(leader)], capture_output=True, check=True)
            stopped += map(int, children.stdout.split())
            _signal(stopped, signal.SIGSTOP)
            yield
        finally:
            _signal(stopped, signal.SIGCONT)

    @contextmanager
    def behind_pgbouncer(self):
        """The address of a PgBouncer in transaction mode, whose clients all share one session."""
        if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
            pytest.skip("pgbouncer is not installed")
        address = free_address()
        (host, port), theirs = address.split(":"), self.address.split(":")[1]
        (self.folder / "users").write_text(f'"guard" "{PASSWORD}"\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={host} port={theirs}\n"
            f"[pgbouncer]\nlisten_addr = {host}\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        with subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=self.folder, user=self._user) as process:
            try:
                eventually(lambda: _listens(host, int(port)))
                yield address
            finally:
                process.kill()

    def url(self, database):
        return f"postgresql://guard:{PASSWORD}@{self.address}/{database}"

    def new_database(self):
        name = f"t{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        try:
            self.stop()
        finally:
            shutil.rmtree(self.folder)

    def _run(self, program, *words):
        command = [self.bin / program, *words]
        subprocess.run(command, cwd=self.folder, user=self._user, capture_output=True, timeout=60, check=True)


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _listens(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def sql(url, *statements):
    """Goes round the guard, as another program would. Gives the last statement's rows."""
    engine = engine_for(parse(url), "rwc")
    with engine.begin() as connection:
        for statement in statements:
            result = connection.execute(text(statement))
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def _prepared(url):
    Store(url).prepare()
    return url


def _emptied(url):
    sql(url, *(f"DELETE FROM {table.name}" for table in reversed(metadata.sorted_tables)))
    return url


def together(count, work):
    """What `work(n)` gave in each of `count` forked processes, which start it at one moment."""
    context = multiprocessing.get_context("fork")
    start, results = context.Barrier(count), context.Queue()

    def run(number):
        try:
            start.wait(PATIENCE_SECONDS)
            results.put((number, work(number), None))
        except BaseException:
            results.put((number, None, traceback.format_exc()))

    processes = [context.Process(target=run, args=(number,)) for number in range(count)]
    try:
        for process in processes:
            process.start()
        done = sorted(results.get(timeout=2 * PATIENCE_SECONDS) for _ in processes)
    finally:
        for process in filter(lambda each: each.pid, processes):
            process.kill()
            process.join()
    failures = [failure for _, _, failure in done if failure]
    assert not failures, failures[0]
    return [value for _, value, _ in done]


class Clock:
    """A time that moves only when a test moves it."""

    def __init__(self):
        self.seconds = 1_800_000_000.0

    def __call__(self):
        return self.seconds


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=KINDS)
def new_store_url(request, tmp_path):
    """A store that does not exist yet, of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def _sqlite_url(tmp_path_factory):
    return _prepared(f"sqlite:///{tmp_path_factory.mktemp('store')}/store.db")


@pytest.fixture(scope="session")
def _postgresql_url(postgres):
    return _prepared(postgres.new_database())


@pytest.fixture
def sqlite_url(_sqlite_url):
    return _emptied(_sqlite_url)


@pytest.fixture
def postgresql_url(_postgresql_url):
    return _emptied(_postgresql_url)


@pytest.fixture(params=KINDS)
def store_url(request):
    """An empty store of each kind. Tests share its tables, so one that alters them takes `new_store_url`."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(scope="session")
def _server(_sqlite_url):
    with serve("--store", _sqlite_url) as server:
        yield server


@pytest.fixture
def store_server(_server, sqlite_url):
    """The address of a server that has the default policy, and its store at `sqlite_url`."""
    return _server.address


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def control(store_url, clock):
    with Control(store=Store(store_url, clock)) as opened:
        yield opened
