"""The cases on keyed tables and the warehouse."""
import contextlib
import itertools
import pathlib
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable

import duckdb

import postgres_server
from harness import HERE, MILLION, ORDERS, Bench, Measure, report, timed, warm
from peers import TYPES

KEYED = ORDERS + "key: id\n"


def linked(bench: Bench, name: str, files: list[pathlib.Path]) -> pathlib.Path:
    """A fresh workload of links to files, to which more can be added."""
    shutil.rmtree(bench.folder / name, ignore_errors=True)
    (bench.folder / name / "orders").mkdir(parents=True)
    for file in files:
        (bench.folder / name / "orders" / file.name).symlink_to(file)
    return bench.folder / name


def resend(files: list[pathlib.Path], rows: int, seed: int, to: pathlib.Path) -> None:
    """Writes some of the files' orders again, with another quantity."""
    duckdb.sql(f"""
        COPY (SELECT * REPLACE (jumlah + {seed} AS jumlah, (jumlah + {seed}) * harga AS total)
              FROM (FROM read_ndjson({[str(file) for file in files]}, columns={TYPES}, ignore_errors=true) WHERE id IS NOT NULL)
              USING SAMPLE reservoir({rows} ROWS) REPEATABLE ({seed})) TO '{to}' (FORMAT json)""")


def check_same(ours: pathlib.Path, theirs: pathlib.Path) -> None:
    digests = [duckdb.sql(f"SELECT count(*), sum(hash({', '.join(TYPES)}, tanggal)) FROM '{folder}/**/*.parquet'").fetchall()
               for folder in (ours, theirs)]
    if digests[0] != digests[1]:
        sys.exit(f"{ours} and {theirs} differ: {digests}")


def load_and_change(bench: Bench) -> None:
    files = sorted((bench.orders(50 * MILLION, 150) / "orders").iterdir())
    workload = linked(bench, "keyed", files)
    resend(files, MILLION // 2, 1, workload / "orders" / "orders_2026-06-01.jsonl")
    tables = (bench.folder / f"duckdb-{number}" for number in itertools.count())
    table = next(tables)

    def duckdb_load() -> Measure:
        shutil.rmtree(table, ignore_errors=True)
        warm(workload)
        return timed([sys.executable, HERE / "keyed_peer.py", "load", workload, table])

    times = bench.medians({"saring": lambda: bench.first_run(workload, KEYED), "duckdb": duckdb_load})
    check_same(bench.lake / "curated", table)
    ratio = times["duckdb"].seconds / times["saring"].seconds
    report("run, first keyed load of 50M rows and 500,000 updates", times, f"{ratio:.2f}x DuckDB, target 1x", ratio > 1)

    days = itertools.count(2)
    changes = workload

    def saring_change() -> Measure:
        nonlocal changes
        day = next(days)
        changes = workload / "orders" / f"orders_2026-06-{day:02d}.jsonl"
        resend(files[-5:], 10_000, day, changes)
        return bench.saring("run", workload, KEYED)

    def duckdb_change() -> Measure:
        nonlocal table
        old, table = table, next(tables)
        shutil.rmtree(table, ignore_errors=True)
        warm(old)
        measure = timed([sys.executable, HERE / "keyed_peer.py", "change", old, changes, table])
        shutil.rmtree(old)
        return measure

    times = bench.medians({"saring": saring_change, "duckdb": duckdb_change})
    check_same(bench.lake / "curated", table)
    ratio = times["duckdb"].seconds / times["saring"].seconds
    report("run, 10,000 changes to the last five days", times, f"{ratio:.2f}x DuckDB's rewrite, target 5x", ratio >= 5)
    shutil.rmtree(table)


def history(bench: Bench) -> None:
    files = sorted((bench.orders(2000 * 1020, 1020) / "orders").iterdir())

    def adder(days: int) -> Callable[[], Measure]:
        own = bench.beside(f"lake-{days}")
        workload = linked(bench, f"history-{days}", files[:days])
        database = workload / "warehouse.db"
        pipeline = KEYED + f"warehouse: {{url: 'jdbc:sqlite:{database}'}}\n"
        own.first_run(workload, pipeline)
        coming = iter(files[days:])

        def add_day() -> Measure:
            file = next(coming)
            (workload / "orders" / file.name).symlink_to(file)
            measure = own.saring("run", workload, pipeline)
            totals = "SELECT count(*), sum(total), CAST(max(tanggal_) AS TEXT) FROM (SELECT *, substr(waktu, 1, 10) AS tanggal_ FROM {})"
            with contextlib.closing(sqlite3.connect(database)) as warehouse:
                got = warehouse.execute(totals.format("orders")).fetchall()
            if got != duckdb.sql(totals.format(f"'{own.lake}/curated/**/*.parquet'")).fetchall() or got[0][2] not in file.name:
                sys.exit(f"the warehouse is behind or differs from curated: {got}")
            return measure

        return add_day

    times = bench.medians({"10 days": adder(10), "1,000 days": adder(1000)})
    ratio = times["1,000 days"].seconds / times["10 days"].seconds
    report("run, one more day of 2,000 keyed rows, with SQLite", times, f"{ratio:.2f}x the cost at 10 days, target about 1x", ratio < 1.25)


def postgres(bench: Bench) -> None:
    workload = bench.orders(10 * MILLION, 30)
    bench.first_run(workload, KEYED)
    rows = bench.folder / "rows.csv"
    duckdb.sql(f"COPY (SELECT {', '.join(TYPES)} FROM '{bench.lake}/curated/**/*.parquet') TO '{rows}' (HEADER false)")
    columns = ", ".join(f"{name} {kind} NOT NULL" for name, kind in TYPES.items())
    with postgres_server.running() as (url, psql):
        def sql(command: str) -> str:
            return subprocess.run([*psql, command], check=True, capture_output=True, text=True).stdout

        def saring() -> Measure:
            sql("DROP TABLE IF EXISTS orders; CHECKPOINT")
            return bench.saring("run", workload, KEYED + f"warehouse: {{url: '{url}'}}\n")

        def copy() -> Measure:
            sql(f"DROP TABLE IF EXISTS copied; CREATE TABLE copied ({columns}); CHECKPOINT")
            return timed([*psql, f"\\copy copied FROM '{rows}' CSV", "-c", "ALTER TABLE copied ADD PRIMARY KEY (id)"])

        times = bench.medians({"saring": saring, "psql": copy})
        digests = {sql(f"SELECT count(*), sum(hashtext(t::text)) FROM {table} t") for table in ("orders", "copied")}
        if len(digests) != 1:
            sys.exit(f"the two tables differ: {digests}")
    ratio = times["saring"].seconds / times["psql"].seconds
    report("loading 10M keyed rows into PostgreSQL", times, f"{ratio:.2f}x the time of psql \\copy, target 1.5x at most", ratio <= 1.5)
    rows.unlink()
