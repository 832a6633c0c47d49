"""The SQLite file: its tables, its transactions and its migrations."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DatabaseError

from nbviva.errors import InputError

FORMAT = "1"  # the latest revision in migrations/versions

metadata = sa.MetaData()
facts = sa.Table(
    "facts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)
students = sa.Table(
    "students",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("record", sa.Text, nullable=False),
)
results = sa.Table(
    "results",
    metadata,
    sa.Column("student", sa.Text, primary_key=True),
    sa.Column("exam", sa.Text),  # the key of the checks that gave it; NULL once matches change
    sa.Column("key", sa.Text),  # of all that went into it; NULL if it may not be reused
    sa.Column("verdicts", sa.Text, nullable=False),
    sa.Column("whole", sa.LargeBinary, nullable=False),  # last, so that SQLite can skip its pages
)
history = sa.Table(
    "history",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("at", sa.Text, nullable=False),
    sa.Column("by", sa.Text, nullable=False),
    sa.Column("student", sa.Text, index=True),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("decision", sa.Text, nullable=False),
)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        url = sa.URL.create("sqlite", database=str(path))
        # The driver's own transactions are off, since it starts them too late to lock.
        self.engine = sa.create_engine(url, connect_args={"timeout": 60, "isolation_level": None})
        with self.reading() as db:
            found = None
            if sa.inspect(db).has_table("alembic_version"):
                found = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if found != FORMAT:
            self._migrate(found)

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sa.Connection]:
        """Takes the write lock at once, so what it reads cannot change before it writes."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as db:
                db.exec_driver_sql(begin)
                yield db
        except DatabaseError as error:
            raise InputError(
                f"{self.path}: {error.orig}. Nothing was changed. "
                "See that the disk has room and that the file is a gradebook, then try again."
            ) from None

    def _migrate(self, found: str | None) -> None:
        from alembic import command
        from alembic.config import Config

        if found and int(found) > int(FORMAT):
            raise InputError(f"{self.path} has format {found}, from a newer nbviva. Upgrade.")
        with self.writing() as db:
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", "nbviva.gradebook:migrations")
            command.upgrade(config, FORMAT)
