# The job of peers.py. The workload's folder and the lake come from the environment.
name: orders
lake: ${LAKE}
source:
  files: ${WORKLOAD}/orders/orders_{tanggal}.*
contract:
  columns: {id: long, waktu: string, pelanggan: string, produk: string, jumlah: long, harga: long, total: long}
  rules:
    quantity: jumlah >= 1
    total_matches: total = jumlah * harga
partition:
  tanggal: left(waktu, 10)
