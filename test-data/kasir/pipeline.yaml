# Cashier transactions in Avro. The tills began to send diskon on the second day, with default 0.
#
# To watch the change reach stored files, run once with kasir-v1.avsc below, then plan and run with
# kasir-v2.avsc.
name: kasir
lake: lake

source:
  files: incoming/kasir-{tanggal}.avro

contract:
  from: kasir-v2.avsc
  rules:
    has_items: len(barang) > 0

partition:
  tanggal: CAST(waktu AS date)
