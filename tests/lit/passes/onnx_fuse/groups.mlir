// RUN: stairwell-opt %s --shape-inference --onnx-split-reductions --onnx-pack-weights --onnx-fuse | FileCheck %s

// CHECK-LABEL: func @epilogue_with_a_fork
// CHECK: "onnx.PackedMatMul"
// CHECK-NEXT: "onnx.Sigmoid"
// CHECK-NEXT: "onnx.Mul"
// CHECK-NEXT: onnx.Yield
func.func @epilogue_with_a_fork(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>) -> tensor<*xf32> {
  %0 = "onnx.MatMul"(%a, %b) : (tensor<6x4xf32>, tensor<4x8xf32>) -> tensor<*xf32>
  %1 = "onnx.Sigmoid"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Mul"(%0, %1) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: func @softmax_with_its_input
// CHECK: "onnx.Fused"
// CHECK-NEXT: "onnx.Add"
// CHECK-NEXT: "onnx.ReduceMax"
// CHECK-NOT: "onnx.Fused"
// CHECK: return
func.func @softmax_with_its_input(%x: tensor<6x8xf32>, %mask: tensor<8xf32>) -> tensor<*xf32> {
  %0 = "onnx.Add"(%x, %mask) : (tensor<6x8xf32>, tensor<8xf32>) -> tensor<*xf32>
  %1 = "onnx.Softmax"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @broadcast_and_shared_values_are_stored
// CHECK-COUNT-3: "onnx.Fused"
func.func @broadcast_and_shared_values_are_stored(%x: tensor<6x8xf32>, %row: tensor<8xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %0 = "onnx.Exp"(%row) : (tensor<8xf32>) -> tensor<*xf32>
  %1 = "onnx.Add"(%x, %0) : (tensor<6x8xf32>, tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Tanh"(%1) : (tensor<*xf32>) -> tensor<*xf32>
  return %1, %2 : tensor<*xf32>, tensor<*xf32>
}
