"""Real databases to run the product's SQL on. Each loads Arrow tables and answers queries."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psycopg
import pytest

POSTGRES_TYPES = {"double": "float8", "float": "float4", "int64": "int8", "string": "text", "bool": "bool"}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


class Database:
    def __init__(self, connection):
        self.connection = connection

    def run(self, query):
        return [tuple(row) for row in self.connection.execute(query).fetchall()]

    @staticmethod
    def rows(table):
        return list(zip(*table.to_pydict().values(), strict=True))


class SQLite(Database):
    def load(self, name, table):
        self.connection.execute(f"DROP TABLE IF EXISTS {name}")
        self.connection.execute(f"CREATE TABLE {name} ({', '.join(map(quoted, table.column_names))})")
        self.connection.executemany(
            f"INSERT INTO {name} VALUES ({','.join('?' * table.num_columns)})", self.rows(table)
        )


class DuckDB(Database):
    def load(self, name, table):
        self.connection.register(name, table)


class PostgreSQL(Database):
    def load(self, name, table):
        columns = ", ".join(f"{quoted(field.name)} {POSTGRES_TYPES[str(field.type)]}" for field in table.schema)
        self.connection.execute(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} ({columns})")
        with self.connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
            for row in self.rows(table):
                copy.write_row(row)


class Spark(Database):
    def load(self, name, table):
        self.connection.createDataFrame(table).createOrReplaceTempView(name)

    def run(self, query):
        return [tuple(row) for row in self.connection.sql(query).collect()]


@contextmanager
def start_sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield SQLite(connection)


@contextmanager
def start_duckdb():
    with duckdb.connect() as connection:
        yield DuckDB(connection)


@contextmanager
def start_postgresql():
    """A server of its own, reached only through a socket in a private folder."""
    if sys.platform != "linux":
        pytest.skip("the server is Debian's")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("install Debian's postgresql package")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    # Not pytest's folder, which is closed to other users and can be too long a path for a socket.
    with TemporaryDirectory(prefix="pg", dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:  # they could name another server
            patch.delenv(name)
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [found[-1].with_name(program), "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, cwd=folder, user=user, stdout=subprocess.DEVNULL, timeout=120)

        run("initdb", "--username=tests", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-c listen_addresses='' -c unix_socket_directories={folder} -c fsync=off"
        run("pg_ctl", "start", "--log", f"{folder}/log", "--options", options)
        try:
            with psycopg.connect(host=folder, user="tests", dbname="postgres", autocommit=True) as connection:
                yield PostgreSQL(connection)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def start_spark():
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    sql = pytest.importorskip("pyspark.sql", reason="install pyspark and Java to run the SQL on Spark")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    local = {"spark.ui.enabled": False, "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
    with sql.SparkSession.builder.master("local[2]").config(map=local).getOrCreate() as spark:
        yield Spark(spark)


DATABASES = {"sqlite": start_sqlite, "duckdb": start_duckdb, "postgresql": start_postgresql, "spark": start_spark}


@pytest.fixture(scope="module", params=DATABASES)
def database(request):
    with DATABASES[request.param]() as started:
        started.dialect = request.param
        yield started
