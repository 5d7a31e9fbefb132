# One CSV of orders a day. Cancelled orders leave the table, and SQL has the totals by morning.
name: orders
lake: lake

source:
  files: incoming/orders_{tanggal}.csv

contract:
  columns:
    order_id: long
    pelanggan: string
    email: {type: string, value: lower(email)}
    tanggal: date
    status: {type: string, value: lower(status)}
    total: decimal(12,2)
  skip: status = 'batal'
  rules:
    not_negative: total >= 0

key: [order_id]
partition:
  tanggal: tanggal

warehouse:
  url: jdbc:sqlite:warehouse.db
  table: orders
  summaries:
    ringkasan_harian: >
      SELECT tanggal, count(*) AS jumlah_pesanan, sum(total) AS total_pendapatan
      FROM orders GROUP BY tanggal
