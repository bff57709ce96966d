// RUN: stairwell-opt --onnx-specialize --shape-inference %s | FileCheck %s

// CHECK-LABEL: @axes
// CHECK-SAME: %arg1: tensor<1xi64> {onnx.name = "axes"}) -> tensor<2x1xf32>
// CHECK: %[[AXES:.*]] = onnx.Constant dense<1>
// CHECK: %[[SAME:.*]] = onnx.Equal {{.*}}%arg1, %[[AXES]]
// CHECK: onnx.Require {{.*}}%[[SAME]] {{.*}}input 'axes' must be
// CHECK: onnx.ReduceSum {{.*}}%arg0, %[[AXES]]
func.func @axes(%x: tensor<2x3xf32>, %axes: tensor<1xi64> {onnx.name = "axes", onnx.value = dense<1> : tensor<1xi64>}) -> tensor<*xf32> {
  %0 = "onnx.ReduceSum"(%x, %axes) : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
