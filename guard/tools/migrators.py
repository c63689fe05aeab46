"""Where the tools that migrate a database keep their files, and the calls with which they change it."""

import re
from collections.abc import Container

# https://orm.drizzle.team/docs/drizzle-config-file#out
FOLDERS = ("drizzle",)
# Its migrations are in `versions`, under any name. https://alembic.sqlalchemy.org/en/latest/tutorial.html
ALEMBIC = "alembic"
# https://www.prisma.io/docs/orm/prisma-schema/overview
PRISMA_SCHEMA, PRISMA_CLIENT = ".prisma", "@prisma/client"

# https://alembic.sqlalchemy.org/en/latest/ops.html, https://knexjs.org/guide/schema-builder.html and
# https://docs.djangoproject.com/en/5.1/ref/migration-operations/
DROPS_TABLE = rb"drop_?table(?:IfExists)?|DeleteModel"
DROPS_COLUMN = rb"(?:drop|remove)_?column|RemoveField"
RUNS_SQL = rb"execute|exec|query|raw|RunSQL"
RUNS_CODE = rb"RunPython|SeparateDatabaseAndState"
# With these, SQLAlchemy, Sequelize and Knex make tables outside any migration.
MAKES_TABLES = re.compile(rb"create_all\(|\.sync\(|\.createTable\(")


def opens_no_transaction(migration: str, folder: str, files: Container[str]) -> bool:
    """Whether Prisma applies this migration, which it does to SQLite with no transaction around it."""
    return "prisma/" in migration or f"{folder}/migration_lock.toml" in files
