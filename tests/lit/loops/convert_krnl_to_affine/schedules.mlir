// RUN: stairwell-opt %s --convert-krnl-to-affine --mlir-print-local-scope | FileCheck %s --implicit-check-not=krnl.define_loops

// CHECK-LABEL: @tiles
// CHECK: affine.parallel (%[[I0:.*]], %[[J0:.*]]) = (0, 0) to (8, 10) step (4, 4) {
// CHECK-NEXT: affine.for %[[I:.*]] = affine_map<(d0) -> (d0)>(%[[I0]]) to affine_map<(d0) -> (d0 + 4)>(%[[I0]]) {
// CHECK-NEXT: affine.for %[[J:.*]] = {{.*}}(%[[J0]]) to min affine_map<(d0) -> (d0 + 4, 10)>(%[[J0]]) {
// CHECK-NEXT: affine.store %{{.*}}[%[[I]], %[[J]]]
// CHECK-NEXT: } {krnl.vectorize = 4 : i64}
func.func @tiles(%x: memref<8x10xf32>, %v: f32) {
  %i, %j = krnl.define_loops 2
  %s:4 = krnl.optimize_loops {
    %a:2 = krnl.block %i 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
    %b:2 = krnl.block %j 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
    krnl.permute(%a#1, %b#0) [1, 0] : !krnl.loop, !krnl.loop
    krnl.parallel(%a#0, %b#0) : !krnl.loop, !krnl.loop
    krnl.vectorize %b#1, 4 : !krnl.loop
    krnl.return_loops %a#0, %a#1, %b#0, %b#1
  } : () -> (!krnl.loop, !krnl.loop, !krnl.loop, !krnl.loop)
  krnl.iterate(%s#0, %s#1, %s#2, %s#3) with (%i -> %r = 0 to 8, %j -> %c = 0 to 10) {
    affine.store %v, %x[symbol(%r), symbol(%c)] : memref<8x10xf32>
  }
  return
}

// CHECK-LABEL: @unrolled
// CHECK: affine.for %{{.*}} = 0 to %arg1 step 3 {
// CHECK-NEXT: affine.if
// CHECK-COUNT-3: affine.store
// CHECK-NEXT: } else {
// CHECK-NEXT: affine.for
func.func @unrolled(%x: memref<?xf32>, %n: index, %v: f32) {
  %i = krnl.define_loops 1
  krnl.unroll %i, 3 : !krnl.loop
  krnl.iterate(%i) with (%i -> %r = 0 to %n) {
    affine.store %v, %x[%r] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @from_data
// CHECK: affine.for %[[ROW:.*]] = 0 to 4
// CHECK: affine.load %arg0[%[[ROW]] + 1]
// CHECK: scf.for
// CHECK: memref.store
func.func @from_data(%ends: memref<5xindex>, %x: memref<?xf32>, %v: f32) {
  %one = arith.constant 1 : index
  %i, %j = krnl.define_loops 2
  krnl.iterate(%i) with (%i -> %row = 0 to 4) {
    %next = arith.addi %row, %one : index
    %end = affine.load %ends[%next] : memref<5xindex>
    krnl.iterate(%j) with (%j -> %k = 0 to %end) {
      affine.store %v, %x[%k] : memref<?xf32>
    }
  }
  return
}
