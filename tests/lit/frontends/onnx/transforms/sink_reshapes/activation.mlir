// RUN: stairwell-opt %s --shape-inference --onnx-sink-reshapes | FileCheck %s

// CHECK-LABEL: func @sinks
// CHECK: %[[SUMS:.+]] = onnx.MatMul
// CHECK: onnx.Sigmoid {{.*}}%[[SUMS]]
// CHECK: onnx.Mul {{.*}}%[[SUMS]]
// CHECK: onnx.Reshape {{.*}} -> tensor<2x3x8xf32>
// CHECK-NEXT: return
func.func @sinks(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>) -> tensor<*xf32> {
  %shape = onnx.Constant dense<[2, 3, 8]> : tensor<3xi64>
  %0 = "onnx.MatMul"(%a, %b) : (tensor<6x4xf32>, tensor<4x8xf32>) -> tensor<*xf32>
  %1 = "onnx.Reshape"(%0, %shape) : (tensor<*xf32>, tensor<3xi64>) -> tensor<*xf32>
  %2 = "onnx.Sigmoid"(%1) : (tensor<*xf32>) -> tensor<*xf32>
  %3 = "onnx.Mul"(%1, %2) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %3 : tensor<*xf32>
}

// CHECK-LABEL: func @broadcast_needs_the_new_axes
// CHECK: onnx.Reshape
// CHECK-NEXT: onnx.Add
func.func @broadcast_needs_the_new_axes(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>, %c: tensor<3x1xf32>) -> tensor<*xf32> {
  %shape = onnx.Constant dense<[2, 3, 8]> : tensor<3xi64>
  %0 = "onnx.MatMul"(%a, %b) : (tensor<6x4xf32>, tensor<4x8xf32>) -> tensor<*xf32>
  %1 = "onnx.Reshape"(%0, %shape) : (tensor<*xf32>, tensor<3xi64>) -> tensor<*xf32>
  %2 = "onnx.Add"(%1, %c) : (tensor<*xf32>, tensor<3x1xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}
