"""React Router, its forerunner Remix, and Create React App."""

import re

from .framework import CODE, Convention, Framework, Program
from .vite import build_with_vite

REACT_ROUTER = Framework(
    "React Router",
    packages=("@react-router/dev",),
    # https://reactrouter.com/api/framework-conventions/root.tsx
    files=(
        Convention(r"app/root\.[jt]sx", is_built=True),
        Convention(rf"(?:app/(?:root|routes|entry\.\w+)|[\w-]+\.config){CODE}", is_central=True),
        Convention(rf"app/routes/.+{CODE}"),
    ),
    programs=(Program(("react-router",), builds=build_with_vite), Program(("react-router-serve",))),
    plugin_of="vite",
)
# https://v2.remix.run/docs/file-conventions/root
REMIX = REACT_ROUTER._replace(
    name="Remix", packages=("@remix-run/dev",), programs=(Program(("remix-serve",)),)
)

CREATE_REACT_APP = Framework(
    "Create React App",
    packages=("react-scripts",),
    # https://create-react-app.dev/docs/folder-structure
    files=(Convention(rf"src/index{CODE}", is_central=True),),
    programs=(Program(("react-scripts",)),),
)

# React reports these as uncaught, and then renders the page in the browser instead: https://react.dev/errors/418
RECOVERED_ERRORS = re.compile(r"Minified React error #4(?:18|19|2[1-5])\b|Hydration failed")
# React Router shows this in place of a route that threw: https://reactrouter.com/how-to/error-boundary
CRASH_SCREEN = "Unexpected Application Error!"
