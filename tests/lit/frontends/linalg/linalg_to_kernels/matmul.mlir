// RUN: stairwell-opt %s --linalg-to-kernels | FileCheck %s

// CHECK-LABEL: @from_zero
// CHECK: kernel.formula "MatMul" (%i0 < 6, %i1 < 8, %k2 < 4) -> tensor<6x8xf32>[%i0, %i1]
// CHECK: %[[SUM:.+]] = kernel.dot
// CHECK-NEXT: kernel.yield %[[SUM]]
func.func @from_zero(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>) -> tensor<6x8xf32> {
  %zero = arith.constant dense<0.0> : tensor<6x8xf32>
  %y = linalg.matmul ins(%a, %b : tensor<6x4xf32>, tensor<4x8xf32>) outs(%zero : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}

// CHECK-LABEL: @adds_to_its_output
// CHECK: cf.assert {{.*}}the sizes of its operands do not fit each other
// CHECK: %[[SUM:.+]] = kernel.dot
// CHECK: %[[START:.+]] = kernel.read %arg2[%i0, %i1]
// CHECK: arith.addi %[[START]], %[[SUM]]
func.func @adds_to_its_output(%a: tensor<6x?xi32>, %b: tensor<?x8xi32>, %c: tensor<6x8xi32>) -> tensor<6x8xi32> {
  %y = linalg.matmul ins(%a, %b : tensor<6x?xi32>, tensor<?x8xi32>) outs(%c : tensor<6x8xi32>) -> tensor<6x8xi32>
  return %y : tensor<6x8xi32>
}

// CHECK-LABEL: @bytes_are_widened_first
// CHECK-COUNT-2: kernel.formula "Cast"
// CHECK: kernel.dot {{.*}} : i32
func.func @bytes_are_widened_first(%a: tensor<6x4xi8>, %b: tensor<4x8xi8>, %c: tensor<6x8xi32>) -> tensor<6x8xi32> {
  %y = linalg.matmul ins(%a, %b : tensor<6x4xi8>, tensor<4x8xi8>) outs(%c : tensor<6x8xi32>) -> tensor<6x8xi32>
  return %y : tensor<6x8xi32>
}
