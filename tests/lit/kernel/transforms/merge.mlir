// RUN: stairwell-opt %s --merge-kernels | FileCheck %s

// Only the second is the same as the first. The third reads another tensor, and the last elsewhere.
// CHECK-LABEL: func @copies
// CHECK: %[[A:.+]] = kernel.formula
// CHECK-NEXT: %[[V:.+]] = kernel.read %arg0
// CHECK-NEXT: arith.addf %[[V]], %[[V]]
// CHECK: %[[C:.+]] = kernel.formula
// CHECK: %[[D:.+]] = kernel.formula
// CHECK: return %[[A]], %[[A]], %[[C]], %[[D]]
func.func @copies(%x: tensor<9xf32>, %y: tensor<9xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %a = kernel.formula "Add" (%i < 8) -> tensor<8xf32>[%i] {
    %v = kernel.read %x[%i] : tensor<9xf32>
    %again = kernel.read %x[%i] : tensor<9xf32>
    %sum = arith.addf %v, %again : f32
    kernel.yield %sum : f32
  }
  %b = kernel.formula "Add" (%i < 8) -> tensor<8xf32>[%i] {
    %v = kernel.read %x[%i] : tensor<9xf32>
    %sum = arith.addf %v, %v : f32
    kernel.yield %sum : f32
  }
  %c = kernel.formula "Add" (%i < 8) -> tensor<8xf32>[%i] {
    %v = kernel.read %y[%i] : tensor<9xf32>
    %sum = arith.addf %v, %v : f32
    kernel.yield %sum : f32
  }
  %d = kernel.formula "Add" (%i < 8) -> tensor<8xf32>[%i] {
    %v = kernel.read %x[%i + 1] : tensor<9xf32>
    %sum = arith.addf %v, %v : f32
    kernel.yield %sum : f32
  }
  return %a, %b, %c, %d : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
