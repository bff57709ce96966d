// RUN: stairwell-opt %s --transform-interpreter --canonicalize | FileCheck %s

// CHECK-LABEL: @row_sums
// CHECK: scf.for %[[ROW:.+]] = %c0 to %c8 step %c4
// CHECK: %[[TILE:.+]] = kernel.formula "Sum" (%i0 < 4, %k1 < 5) -> tensor<4xf32>[%i0]
// CHECK-NEXT: kernel.read %arg0[%i0 + symbol(%[[ROW]]), %k1]
// CHECK: tensor.insert_slice %[[TILE]] into %{{.+}}[%[[ROW]]] [4] [1]
func.func @row_sums(%x: tensor<8x5xf32>) -> tensor<8xf32> {
  %y = kernel.formula "Sum" (%i < 8, %k < 5) -> tensor<8xf32>[%i] {
    %element = kernel.read %x[%i, %k] : tensor<8x5xf32>
    %sum = kernel.fold addf %element over(%k) : f32
    kernel.yield %sum : f32
  }
  return %y : tensor<8xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %formula = transform.structured.match ops{["kernel.formula"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %formula tile_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
