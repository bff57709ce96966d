// RUN: stairwell-opt %s | stairwell-opt | FileCheck %s
// RUN: stairwell-opt %s --mlir-print-op-generic | stairwell-opt | FileCheck %s
// RUN: stairwell-opt %s --emit-bytecode | stairwell-opt | FileCheck %s

// CHECK-LABEL: @padded_mean
// CHECK: kernel.formula "Mean" (%i0 < %arg1, %k1 < 3) -> tensor<?xf32>[%i0], tensor<?xi64>[%i0] {
// CHECK-NEXT: kernel.read %arg0[%i0 + %k1 - 1] of [%arg1] : tensor<?xf32>
// CHECK-NEXT: %[[INSIDE:.+]] = kernel.inside [%i0 + %k1 - 1] of [%arg1]
// CHECK-NEXT: kernel.fold addf %{{.+}} over(%k1) where %[[INSIDE]] : f32
// CHECK-NEXT: kernel.count over(%k1) where %[[INSIDE]]
func.func @padded_mean(%x: tensor<?xf32>, %n: index) -> (tensor<?xf32>, tensor<?xi64>) {
  %y:2 = kernel.formula "Mean" (%i < %n, %tap < 3) -> tensor<?xf32>[%i], tensor<?xi64>[%i] {
    %element = kernel.read %x[%i + %tap - 1] of [%n] : tensor<?xf32>
    %inside = kernel.inside [%i + %tap - 1] of [%n]
    %sum = kernel.fold addf %element over(%tap) where %inside : f32
    %count = kernel.count over(%tap) where %inside
    kernel.yield %sum, %count : f32, i64
  }
  return %y#0, %y#1 : tensor<?xf32>, tensor<?xi64>
}

// CHECK-LABEL: @scheduled_product
// CHECK: schedule<algorithm = product_by_panels, microkernel = "f32", tile = [3, 8], parallel = 1, block = 4, prefetch = true> {
// CHECK: kernel.dot %{{.+}}, %{{.+}} over(%k2) : f32
func.func @scheduled_product(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>) -> tensor<6x8xf32> {
  %y = kernel.formula "MatMul" (%i < 6, %j < 8, %k < 4) -> tensor<6x8xf32>[%i, %j]
      schedule<algorithm = product_by_panels, microkernel = "f32", tile = [3, 8], parallel = 1, block = 4, prefetch = true> {
    %left = kernel.read %a[%i, %k] : tensor<6x4xf32>
    %right = kernel.read %b[%k, %j] : tensor<4x8xf32>
    %sum = kernel.dot %left, %right over(%k) : f32
    kernel.yield %sum : f32
  }
  return %y : tensor<6x8xf32>
}
