// RUN: stairwell-opt %s -lhlo-legalize-to-parallel-loops -lhlo-scalarize-reducers | FileCheck %s

// CHECK-LABEL: @sum_of_squares
// CHECK:      ^bb0(%[[SUM:.*]]: f32, %[[NEXT:.*]]: f32):
// CHECK-NEXT:   %[[SQUARE:.*]] = arith.mulf %[[NEXT]], %[[NEXT]]
// CHECK-NEXT:   %[[MORE:.*]] = arith.addf %[[SUM]], %[[SQUARE]]
// CHECK-NEXT:   scf.reduce.return %[[MORE]]
func.func @sum_of_squares(%x: memref<9xf32>, %init: memref<f32>, %y: memref<f32>) {
  "lmhlo.reduce"(%x, %init, %y) ({
  ^bb0(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>):
    %square = memref.alloc() : memref<f32>
    "lmhlo.multiply"(%b, %b, %square) : (memref<f32>, memref<f32>, memref<f32>) -> ()
    "lmhlo.add"(%a, %square, %c) : (memref<f32>, memref<f32>, memref<f32>) -> ()
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<0> : tensor<1xi64>} : (memref<9xf32>, memref<f32>, memref<f32>) -> ()
  return
}

// CHECK-LABEL: @written_in_a_branch
// CHECK: memref.alloca
// CHECK: memref.load
func.func @written_in_a_branch(%condition: i1, %a: f32, %b: f32) -> f32 {
  %cell = memref.alloca() : memref<f32>
  memref.store %a, %cell[] : memref<f32>
  scf.if %condition {
    memref.store %b, %cell[] : memref<f32>
  }
  %value = memref.load %cell[] : memref<f32>
  return %value : f32
}
