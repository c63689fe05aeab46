"""The table of frameworks. Where several match an App or a file, the first wins."""

from . import cpython, tsc
from .astro import ASTRO
from .django import DJANGO
from .fastapi import FASTAPI
from .flask import FLASK
from .nextjs import NEXTJS
from .node_servers import EXPRESS, HONO, NEST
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
    *(program for framework in FRAMEWORKS for program in framework.programs),
)
# The loader of the files whose types a build checks.
TYPE_CHECKER = tsc.LOADER
