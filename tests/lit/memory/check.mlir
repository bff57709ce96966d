// RUN: stairwell-opt %s --check-memory-pools --verify-diagnostics

!row = memref<32xf32>
func.func private @touch(!row)

func.func @overlap_in_the_next_iteration(%pool: memref<256xi8>) {
  %c0 = arith.constant 0 : i64
  %c64 = arith.constant 64 : i64
  // expected-note @below {{it has the 128 bytes at offset 0}}
  %a = "krnl.getref"(%pool, %c0) : (memref<256xi8>, i64) -> !row
  affine.for %i = 0 to 2 {
    func.call @touch(%a) : (!row) -> ()
    // expected-error @below {{the 128 bytes at offset 64 overlap a buffer that is still alive}}
    %b = "krnl.getref"(%pool, %c64) : (memref<256xi8>, i64) -> !row
    func.call @touch(%b) : (!row) -> ()
  }
  return
}

func.func @misaligned(%pool: memref<256xi8>) {
  %c4 = arith.constant 4 : i64
  // expected-error @below {{the 128 bytes at offset 4 are not aligned to 64}}
  %a = "krnl.getref"(%pool, %c4) : (memref<256xi8>, i64) -> !row
  return
}

func.func @overrun_at_some_sizes(%x: memref<?xf32> {onnx.dim_params = "0:n"}, %pool: memref<512xi8>) {
  %c0 = arith.constant 0 : index
  %offset = arith.constant 0 : i64
  %n = memref.dim %x, %c0 : memref<?xf32>
  // expected-error @below {{do not fit in the pool of 512 bytes when n = 1001}}
  %a = "krnl.getref"(%pool, %offset, %n) : (memref<512xi8>, i64, index) -> memref<?xf32>
  return
}
