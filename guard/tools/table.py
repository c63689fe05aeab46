"""The table of frameworks. Where several match an App or a file, the first wins."""

import re

from . import bun, cpython, esbuild, nextjs, node, react, tsc, variables
from .astro import ASTRO
from .django import DJANGO
from .fastapi import FASTAPI
from .flask import FLASK
from .nextjs import NEXTJS
from .node_servers import EXPRESS, FASTIFY, HONO, KOA, NEST
from .nuxt import NUXT
from .python_servers import CELERY, SERVERS
from .react import CREATE_REACT_APP, REACT_ROUTER, REMIX
from .runners import RUNNERS
from .runtimes import RUNTIMES
from .streamlit import CHAINLIT, STREAMLIT
from .sveltekit import SVELTEKIT
from .vite import VITE

NODE_FRAMEWORKS = (
    NEXTJS,
    ASTRO,
    SVELTEKIT,
    NUXT,
    REACT_ROUTER,
    REMIX,
    NEST,
    CREATE_REACT_APP,
    VITE,
    EXPRESS,
    HONO,
    KOA,
    FASTIFY,
)
PYTHON_FRAMEWORKS = (
    DJANGO,
    FASTAPI,
    FLASK,
    STREAMLIT,
    CHAINLIT,
    CELERY,
    *SERVERS,
)
FRAMEWORKS = (*NODE_FRAMEWORKS, *PYTHON_FRAMEWORKS)

# Every program that a command may name.
PROGRAMS = (
    *RUNNERS,
    *RUNTIMES,
    cpython.PROGRAM,
    tsc.PROGRAM,
    esbuild.PROGRAM,
    *(program for framework in FRAMEWORKS for program in framework.programs),
)
# The loader of the files whose types a build checks.
TYPE_CHECKER = tsc.LOADER
# How a rehearsal checks the types that a build does not.
TYPE_CHECKS = tsc
# The bundler on which every other framework that has `resolves` is built.
BASE_BUNDLER = VITE
# The files that the frameworks import from each installed app, in groups and in order.
APP_FILES = tuple(names for framework in FRAMEWORKS for names in framework.app_files)
# What the functions of the runtimes, the libraries and the frameworks do while an App starts.
KNOWN_CALLS = (
    *node.CALLS,
    *bun.CALLS,
    *cpython.CALLS,
    *variables.CALLS,
    *(call for framework in FRAMEWORKS for call in framework.calls),
)
# The objects that hold the variables.
ENVIRONMENTS = (node.ENVIRONMENT, bun.ENVIRONMENT, cpython.ENVIRONMENT)
# These programs run the App's own file and start no server by themselves.
PLAIN_RUNTIMES = re.compile(r"node(?:js|mon)?|bun|tsx|ts-node|python[\d.]*")
# What a page shows once it has crashed, and the uncaught errors after which it works all the same.
CRASH_SCREENS = (react.CRASH_SCREEN, nextjs.CRASH_SCREEN)
RECOVERED_ERRORS = react.RECOVERED_ERRORS
