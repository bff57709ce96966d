// RUN: stairwell-opt %s -lhlo-legalize-to-parallel-loops -canonicalize | FileCheck %s

// CHECK-LABEL: @column_differences
// CHECK-SAME: (%[[X:.*]]: memref<?x7xi32>, %[[INIT:.*]]: memref<i32>, %[[Y:.*]]: memref<?xi32>)
// CHECK: %[[ROWS:.*]] = memref.dim %[[X]], %c0
// CHECK: krnl.require %{{.*}}, "lmhlo.reduce: the output has the wrong size along axis 0"
// CHECK: %[[START:.*]] = memref.load %[[INIT]][]
// CHECK: scf.parallel (%[[KEPT:.*]]) = (%c0) to (%c7)
// CHECK:   %[[FOLDED:.*]] = scf.parallel (%[[ROW:.*]]) = (%c0) to (%[[ROWS]]) step (%c1) init (%[[START]])
// CHECK:     %[[ELEMENT:.*]] = memref.load %[[X]][%[[ROW]], %[[KEPT]]]
// CHECK:     scf.reduce(%[[ELEMENT]] : i32)
// CHECK:     ^bb0(%[[SO_FAR:.*]]: i32, %[[NEXT:.*]]: i32):
// CHECK:       memref.store %[[SO_FAR]], %[[LHS:.*]][]
// CHECK:       memref.store %[[NEXT]], %[[RHS:.*]][]
// CHECK:       "lmhlo.subtract"(%[[LHS]], %[[RHS]], %[[OUT:.*]]) :
// CHECK:       %[[RESULT:.*]] = memref.load %[[OUT]][]
// CHECK:       scf.reduce.return %[[RESULT]]
// CHECK:   memref.store %[[FOLDED]], %[[Y]][%[[KEPT]]]
func.func @column_differences(%x: memref<?x7xi32>, %init: memref<i32>, %y: memref<?xi32>) {
  "lmhlo.reduce"(%x, %init, %y) ({
  ^bb0(%a: memref<i32>, %b: memref<i32>, %c: memref<i32>):
    "lmhlo.subtract"(%a, %b, %c) : (memref<i32>, memref<i32>, memref<i32>) -> ()
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<0> : tensor<1xi64>} : (memref<?x7xi32>, memref<i32>, memref<?xi32>) -> ()
  return
}

// CHECK-LABEL: @padded_window
// CHECK: %[[START:.*]] = memref.load %arg1[]
// CHECK: scf.parallel (%[[WINDOW:.*]]) = (%c0) to (%c7)
// CHECK:   scf.parallel (%[[CELL:.*]]) = (%c0) to (%c4)
// CHECK:     %[[FIRST:.*]] = arith.muli %[[WINDOW]], %c3
// CHECK:     %[[PADDED:.*]] = arith.addi %[[FIRST]], %[[CELL]]
// CHECK:     %[[AT:.*]] = arith.subi %[[PADDED]], %c2
// CHECK:     %[[INSIDE:.*]] = arith.cmpi ult, %[[AT]], %c20
// CHECK:     %[[ELEMENT:.*]] = scf.if %[[INSIDE]]
// CHECK:       memref.load %arg0[%[[AT]]]
// CHECK:     else
// CHECK:       scf.yield %[[START]]
// CHECK:     scf.reduce(%[[ELEMENT]] : f64)
func.func @padded_window(%x: memref<20xf64>, %init: memref<f64>, %y: memref<7xf64>) {
  "lmhlo.reduce_window"(%x, %init, %y) ({
  ^bb0(%a: memref<f64>, %b: memref<f64>, %c: memref<f64>):
    "lmhlo.minimum"(%a, %b, %c) : (memref<f64>, memref<f64>, memref<f64>) -> ()
    "lmhlo.terminator"() : () -> ()
  }) {window_dimensions = dense<4> : tensor<1xi64>, window_strides = dense<3> : tensor<1xi64>,
      padding = dense<[[2, 0]]> : tensor<1x2xi64>} : (memref<20xf64>, memref<f64>, memref<7xf64>) -> ()
  return
}

// CHECK-LABEL: @whole_arrays
// CHECK: scf.parallel
// CHECK:   math.tanh
// CHECK-NOT: lmhlo
func.func @whole_arrays(%x: memref<2x3xf32>, %y: memref<2x3xf32>) {
  "lmhlo.tanh"(%x, %y) : (memref<2x3xf32>, memref<2x3xf32>) -> ()
  return
}
