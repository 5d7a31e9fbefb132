"""The least that keeping raw costs: land.py FROM TO copies each file, takes its SHA-256 and syncs it."""
import concurrent.futures
import hashlib
import os
import pathlib
import sys


def land(source: pathlib.Path, folder: pathlib.Path) -> str:
    digest = hashlib.sha256()
    with open(source, "rb") as original, open(folder / source.name, "wb") as copy:
        while block := original.read(1 << 20):
            digest.update(block)
            copy.write(block)
        copy.flush()
        os.fsync(copy.fileno())
    return digest.hexdigest()


if __name__ == "__main__":
    target = pathlib.Path(sys.argv[2])
    target.mkdir(parents=True)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        print(*pool.map(lambda source: land(source, target), pathlib.Path(sys.argv[1]).iterdir()))
