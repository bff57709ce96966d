// RUN: stairwell-opt %s --mlir-print-op-generic | stairwell-opt | stairwell-opt | FileCheck %s
// RUN: stairwell-opt %s --canonicalize --cse | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: @scheduled
// CHECK: %[[L:.*]]:2 = krnl.define_loops 2
// CHECK: %[[S:.*]]:3 = krnl.optimize_loops {
// CHECK:   %[[TILES:.*]], %[[WITHIN:.*]] = krnl.block %[[L]]#1 8 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
// CHECK:   krnl.permute(%[[L]]#0, %[[TILES]]) [1, 0] : !krnl.loop, !krnl.loop
// CHECK:   krnl.parallel(%[[TILES]]) : !krnl.loop
// CHECK:   krnl.unroll %[[L]]#0, 2 : !krnl.loop
// CHECK:   krnl.vectorize %[[WITHIN]], 8 : !krnl.loop
// CHECK: } : () -> (!krnl.loop, !krnl.loop, !krnl.loop)
// CHECK: krnl.iterate(%[[S]]#0, %[[S]]#1, %[[S]]#2) with (%[[L]]#0 -> %{{.*}} = 0 to %arg1, %[[L]]#1 -> %{{.*}} = 1 to 20) {
// FOLDED-LABEL: @scheduled
// FOLDED-COUNT-5: krnl.{{block|permute|parallel|unroll|vectorize}}
func.func @scheduled(%x: memref<?x20xf32>, %n: index, %v: f32) {
  %l:2 = krnl.define_loops 2
  %s:3 = krnl.optimize_loops {
    %t:2 = krnl.block %l#1 8 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
    krnl.permute(%l#0, %t#0) [1, 0] : !krnl.loop, !krnl.loop
    krnl.parallel(%t#0) : !krnl.loop
    krnl.unroll %l#0, 2 : !krnl.loop
    krnl.vectorize %t#1, 8 : !krnl.loop
    krnl.return_loops %l#0, %t#0, %t#1
  } : () -> (!krnl.loop, !krnl.loop, !krnl.loop)
  krnl.iterate(%s#0, %s#1, %s#2) with (%l#0 -> %i = 0 to %n, %l#1 -> %j = 1 to 20) {
    affine.store %v, %x[%i, %j] : memref<?x20xf32>
  }
  return
}

// CHECK-LABEL: @identity_schedule
// CHECK: iter_args(%[[SUM:.*]] = %arg0) -> (f32) {
// CHECK: krnl.yield %{{.*}} : f32
// FOLDED-LABEL: @identity_schedule
// FOLDED-NEXT: %[[L:.*]] = krnl.define_loops 1
// FOLDED-NEXT: krnl.iterate(%[[L]]) with (%[[L]] -> %{{.*}} = 0 to 7)
func.func @identity_schedule(%v: f32) -> f32 {
  %seven = arith.constant 7 : index
  %l = krnl.define_loops 1
  %s = krnl.optimize_loops {
    krnl.return_loops %l
  } : () -> (!krnl.loop)
  %r = krnl.iterate(%s) with (%l -> %i = 0 to %seven) iter_args(%sum = %v) -> (f32) {
    %next = arith.addf %sum, %v : f32
    krnl.yield %next : f32
  }
  return %r : f32
}

// CHECK-LABEL: @buffers
// CHECK: krnl.require %{{.*}}, "always"
// CHECK: krnl.view %{{.*}}(%arg1) : memref<4xf32> to memref<?x2xf32>
// FOLDED-LABEL: @buffers
// FOLDED-NOT: krnl.require
// FOLDED-COUNT-2: "krnl.getref"
// FOLDED-NOT: krnl.view
// FOLDED: return %arg1
func.func @buffers(%pool: memref<16xi8>, %n: index) -> index {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %start = arith.constant 0 : i64
  %bytes = arith.constant 16 : i64
  krnl.require %true, "always"
  %a = "krnl.getref"(%pool, %start) : (memref<16xi8>, i64) -> memref<4xf32>
  %b = "krnl.getref"(%pool, %start) : (memref<16xi8>, i64) -> memref<4xf32>
  "krnl.memcpy"(%a, %b, %bytes) : (memref<4xf32>, memref<4xf32>, i64) -> ()
  %rows = krnl.view %a(%n) : memref<4xf32> to memref<?x2xf32>
  %size = memref.dim %rows, %c0 : memref<?x2xf32>
  return %size : index
}
