// RUN: stairwell-opt %s --enable-memory-pool --bundle-memory-pools --optimize-memory-pools \
// RUN:   --hoist-memory-pool --hoist-memory-pool --check-memory-pools | FileCheck %s

!rows = memref<?x16xf32>
!scores = memref<?x?xf32>
func.func private @use(!rows, !scores)

// Both layers have the same offsets, which are computed once, before any work.
// CHECK-LABEL: func.func @layers(
// CHECK-SAME: %[[POOL:[^:]*]]: memref<?xi8> {krnl.pool, krnl.strategy = "search"})
// CHECK-SAME: krnl.pool_size = @layers_pool_size
// CHECK-COUNT-1: arith.index_cast
// CHECK-NOT: arith.index_cast
// CHECK-NOT: memref.alloc
// CHECK-COUNT-4: "krnl.getref"
// CHECK-LABEL: func.func @layers_pool_size(%arg0: memref<?x16xf32>) -> index
// CHECK-SAME: krnl.sizes_pool
// CHECK: memref.dim %arg0
func.func @layers(%x: !rows {onnx.dim_params = "0:length"}) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : !rows
  %a = memref.alloc(%n) : !rows
  %b = memref.alloc(%n, %n) : !scores
  call @use(%a, %b) : (!rows, !scores) -> ()
  %m = memref.dim %a, %c0 : !rows
  %c = memref.alloc(%m) : !rows
  %d = memref.alloc(%m, %n) : !scores
  call @use(%c, %d) : (!rows, !scores) -> ()
  return
}

// CHECK-LABEL: func.func @guarded_division(
// CHECK: %[[DIVISOR:.*]] = arith.maxui
// CHECK: arith.divsi %{{.*}}, %[[DIVISOR]]
// CHECK: krnl.require
func.func @guarded_division(%x: !scores) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : !scores
  %m = memref.dim %x, %c1 : !scores
  %ok = arith.cmpi ne, %m, %c0 : index
  krnl.require %ok, "no columns"
  %quotient = arith.divsi %n, %m : index
  %a = memref.alloc(%quotient) : !rows
  call @use(%a, %x) : (!rows, !scores) -> ()
  return
}

// CHECK-LABEL: func.func @called(%arg0: memref<4xf32>) {
// CHECK: memref.alloc() {{.*}} memref<64xi8>
func.func @called(%x: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %x, %a : memref<4xf32> to memref<4xf32>
  return
}
func.func @caller(%x: memref<4xf32>) {
  call @called(%x) : (memref<4xf32>) -> ()
  return
}
