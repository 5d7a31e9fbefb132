"""Keyed tables as a user would keep them in DuckDB.

    keyed_peer.py load WORKLOAD OUT            the latest valid row of each id, to Parquet by day
    keyed_peer.py change TABLE CHANGES OUT     that table again, with a file of changes applied
"""
import sys

import duckdb

from peers import TYPES


def valid(files: str) -> str:
    return (f"SELECT *, waktu[:10] AS tanggal FROM read_ndjson('{files}', columns={TYPES}, ignore_errors=true, filename=true) "
            f"WHERE {' AND '.join(f'{name} IS NOT NULL' for name in TYPES)} AND jumlah >= 1 AND total = jumlah * harga")


if __name__ == "__main__":
    if sys.argv[1] == "load":
        query = (f"SELECT * EXCLUDE (filename) FROM ({valid(sys.argv[2] + '/orders/*')}) "
                 "QUALIFY row_number() OVER (PARTITION BY id ORDER BY filename DESC) = 1")
    else:
        query = (f"WITH changes AS MATERIALIZED (SELECT * EXCLUDE (filename) FROM ({valid(sys.argv[3])})) "
                 f"SELECT * FROM read_parquet('{sys.argv[2]}/**/*.parquet', hive_types={{'tanggal': 'VARCHAR'}}) "
                 "ANTI JOIN changes USING (id) UNION ALL BY NAME FROM changes")
    duckdb.connect(config={"preserve_insertion_order": False}).execute(
        f"COPY ({query}) TO '{sys.argv[-1]}' (FORMAT parquet, COMPRESSION zstd, PARTITION_BY (tanggal))")
