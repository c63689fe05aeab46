"""The frameworks whose Apps are started as any Node program is."""

from .calls import KnownCall, ServesByOptions
from .framework import Convention, Framework, Program, Row
from .node import LISTEN

# https://expressjs.com/en/starter/hello-world.html
EXPRESS = Framework(
    "Express", packages=("express",), row=Row("express"), calls=(KnownCall(r"express\(\)\.listen", LISTEN),)
)

# https://hono.dev/docs/getting-started/nodejs
HONO = Framework(
    "Hono",
    packages=("hono",),
    row=Row("hono"),
    calls=(KnownCall(r"@hono/node-server\.serve", ServesByOptions("hostname")),),
)

# https://koajs.com/#app-listen-
KOA = Framework("Koa", calls=(KnownCall(r"koa\(\)\.listen", LISTEN),))

# It listens on localhost unless it is told otherwise: https://fastify.dev/docs/latest/Reference/Server/#listen
FASTIFY = Framework(
    "Fastify", calls=(KnownCall(r"fastify(?:\.fastify)?\(\)\.listen", LISTEN._replace(host="localhost")),)
)

NEST = Framework(
    "Nest",
    packages=("@nestjs/core",),
    # https://docs.nestjs.com/first-steps
    files=(Convention(r"src/main\.ts", is_central=True),),
    programs=(Program(("nest",)),),
)
