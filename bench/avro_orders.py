#!/usr/bin/env python3
"""Turn a JSON Lines workload of orders.py into the same one in Avro container files.

    avro_orders.py JSONL_WORKLOAD OUT

Avro has no malformed record, so such a line becomes an order without a total. It is rejected all the same.
"""
import argparse
import io
import pathlib
import shutil

import polars as pl

COLUMNS = {"id": pl.Int64, "waktu": pl.String, "pelanggan": pl.String, "produk": pl.String,
           "jumlah": pl.Int64, "harga": pl.Int64, "total": pl.Int64}
BLOCK_ROWS = 1000  # About 64 KB, as Avro's Java writer makes them.
SYNC_BYTES = 16


def one_block_file(orders: pl.DataFrame) -> tuple[bytes, bytes]:
    """The header and the block. Polars damages a file of several blocks, so it writes one at a time."""
    file = io.BytesIO()
    orders.write_avro(file, name="Order")
    header, sync, block = file.getvalue().partition(file.getvalue()[-SYNC_BYTES:])
    return header + sync, block


def convert(source: pathlib.Path, target: pathlib.Path) -> None:
    day = source.stem.removeprefix("orders_")
    no_total = f'{{"id": 0, "waktu": "{day} 00:00", "pelanggan": "", "produk": "", "jumlah": 1, "harga": 0}}'
    text = source.read_bytes().replace(b"tidak-valid-baris", no_total.encode())
    orders = pl.read_ndjson(io.BytesIO(text), schema=COLUMNS).rechunk()
    headers, blocks = zip(*map(one_block_file, orders.iter_slices(BLOCK_ROWS)))
    (header,) = set(headers)  # The blocks must share one sync marker.
    target.write_bytes(header + b"".join(blocks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", type=pathlib.Path)
    parser.add_argument("out", type=pathlib.Path)
    args = parser.parse_args()

    folder = args.out / "orders"
    folder.mkdir(parents=True)
    for source in sorted((args.workload / "orders").glob("orders_*.jsonl")):
        convert(source, folder / f"{source.stem}.avro")
    # Last, because its presence says that the workload is whole.
    shutil.copy(args.workload / "expected.json", args.out)


if __name__ == "__main__":
    main()
