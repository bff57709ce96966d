// RUN: stairwell-opt %s -lhlo-legalize-to-parallel-loops -canonicalize -lhlo-scalarize-reducers \
// RUN:   -schedule-parallel-loops -canonicalize | FileCheck %s

!cell = memref<f32>

module attributes {krnl.triple = "x86_64-pc-linux-gnu", krnl.cpu = "haswell", krnl.threads = 1} {
  // CHECK-LABEL: @along_the_reduction
  // CHECK: scf.parallel (%[[ROW:.*]]) =
  // CHECK:   scf.for %[[COLUMN:.*]] = %c0 to %c500 step %c1 iter_args
  // CHECK:     memref.load %arg0[%[[ROW]], %[[COLUMN]]]
  // CHECK:   } {krnl.vectorize = 32 : i64}
  func.func @along_the_reduction(%x: memref<20x500xf32>, %init: !cell, %y: memref<20xf32>) {
    "lmhlo.reduce"(%x, %init, %y) ({
    ^bb0(%a: !cell, %b: !cell, %c: !cell):
      "lmhlo.add"(%a, %b, %c) : (!cell, !cell, !cell) -> ()
      "lmhlo.terminator"() : () -> ()
    }) {dimensions = dense<1> : tensor<1xi64>} : (memref<20x500xf32>, !cell, memref<20xf32>) -> ()
    return
  }

  // CHECK-LABEL: @row_by_row
  // CHECK-SAME: memref<500xf32> {krnl.overwritten}
  // CHECK: scf.for %[[ROW:.*]] = %c0 to %c20 step %c1 {
  // CHECK:   scf.for %[[COLUMN:.*]] = %c0 to %c500 step %c1 {
  // CHECK:     %[[SO_FAR:.*]] = memref.load %arg2[%[[COLUMN]]]
  // CHECK:     %[[NEXT:.*]] = memref.load %arg0[%[[ROW]], %[[COLUMN]]]
  // CHECK:     arith.subf %[[SO_FAR]], %[[NEXT]]
  // CHECK:   } {krnl.vectorize = 32 : i64}
  func.func @row_by_row(%x: memref<20x500xf32>, %init: !cell, %y: memref<500xf32>) {
    "lmhlo.reduce"(%x, %init, %y) ({
    ^bb0(%a: !cell, %b: !cell, %c: !cell):
      "lmhlo.subtract"(%a, %b, %c) : (!cell, !cell, !cell) -> ()
      "lmhlo.terminator"() : () -> ()
    }) {dimensions = dense<0> : tensor<1xi64>} : (memref<20x500xf32>, !cell, memref<500xf32>) -> ()
    return
  }

  // CHECK-LABEL: @borders_and_interior
  // CHECK: arith.cmpi ult
  // CHECK: scf.for %{{.*}} = %c1 to %c49 step %c1 {
  // CHECK-NOT: arith.cmpi
  // CHECK: } {krnl.vectorize = 16 : i64}
  // CHECK: arith.cmpi ult
  func.func @borders_and_interior(%x: memref<99xf32>, %init: !cell, %y: memref<50xf32>) {
    "lmhlo.reduce_window"(%x, %init, %y) ({
    ^bb0(%a: !cell, %b: !cell, %c: !cell):
      "lmhlo.maximum"(%a, %b, %c) : (!cell, !cell, !cell) -> ()
      "lmhlo.terminator"() : () -> ()
    }) {window_dimensions = dense<3> : tensor<1xi64>, window_strides = dense<2> : tensor<1xi64>,
        padding = dense<1> : tensor<1x2xi64>} : (memref<99xf32>, !cell, memref<50xf32>) -> ()
    return
  }
}
