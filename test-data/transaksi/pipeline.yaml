# Shop orders, one JSON Lines file a day. Four of the rows are bad on purpose.
name: transaksi
lake: lake

source:
  files: incoming/pesanan-{tanggal:yyyyMMdd}.jsonl

contract:
  columns:
    id: long
    waktu: {type: timestamp, description: When the order was placed}
    pelanggan: string
    produk: string
    jumlah: int
    harga: {type: long, description: Rupiah for one item}
    total: {type: long, description: Rupiah for the order}
  rules:
    quantity: jumlah >= 1
    total_matches: total = jumlah * harga

partition:
  tanggal: CAST(waktu AS date)
