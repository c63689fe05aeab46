"""Express, Hono and Nest, whose Apps are started as any Node program is."""

from .framework import Convention, Framework, Program, Row

# https://expressjs.com/en/starter/hello-world.html
EXPRESS = Framework("Express", packages=("express",), row=Row("express"))

# https://hono.dev/docs/getting-started/nodejs
HONO = Framework("Hono", packages=("hono",), row=Row("hono"))

NEST = Framework(
    "Nest",
    packages=("@nestjs/core",),
    # https://docs.nestjs.com/first-steps
    files=(Convention(r"src/main\.ts", is_central=True),),
    programs=(Program(("nest",)),),
)
