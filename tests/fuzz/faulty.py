"""Readers with a known fault, which show that the harness can fail."""

import os
import re
import subprocess
import sys
import time


def crashing(files):
    return files["a"].decode()


def dying(files):
    os._exit(3)


def hiding_a_death(files):
    subprocess.run([sys.executable, "-S", "-c", "import os; os.abort()"], check=False)


def shallow(files):
    if b"(" * 500 in files["a"]:
        os.abort()


def endless(files):
    return re.fullmatch(rb"(a+)+b", b"a" * 100)


def greedy(files):
    return b"a" * 220 * 1024**2


def linear(files):
    _work(len(files["a"]) / 40_000)


def quadratic(files):
    _work((len(files["a"]) / 16_000) ** 2)


def _work(seconds):
    """Uses just this much processor time, however fast or busy the machine is."""
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
