// RUN: stairwell-opt --shape-inference %s | FileCheck %s

// CHECK-LABEL: @broadcasts
// CHECK-SAME: -> (tensor<?x4x10xf32>, tensor<?x4x10xi1>)
func.func @broadcasts(%a: tensor<?x1x10xf32>, %b: tensor<4x?xf32>) -> (tensor<*xf32>, tensor<*xi1>) {
  %0 = "onnx.Add"(%a, %b) : (tensor<?x1x10xf32>, tensor<4x?xf32>) -> tensor<*xf32>
  %1 = "onnx.Less"(%0, %b) : (tensor<*xf32>, tensor<4x?xf32>) -> tensor<*xi1>
  return %0, %1 : tensor<*xf32>, tensor<*xi1>
}

// The -1 is batch * length * 384 / (batch * length * 32).
// CHECK-LABEL: @splits_heads
// CHECK-SAME: -> tensor<?x?x12x32xf32>
func.func @splits_heads(%x: tensor<?x?x384xf32>) -> tensor<*xf32> {
  %heads = onnx.Constant dense<[-1, 32]> : tensor<2xi64>
  %0 = "onnx.Shape"(%x) {end = -1 : si64} : (tensor<?x?x384xf32>) -> tensor<*xi64>
  %1 = "onnx.Concat"(%0, %heads) {axis = 0 : si64} : (tensor<*xi64>, tensor<2xi64>) -> tensor<*xi64>
  %2 = "onnx.Reshape"(%x, %1) : (tensor<?x?x384xf32>, tensor<*xi64>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: @windows
// CHECK-SAME: -> (tensor<?x8x6x5xf32>, tensor<?x8x3x2xf32>)
func.func @windows(%x: tensor<?x4x11x9xf32>, %w: tensor<8x2x3x3xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %none = "onnx.NoValue"() {value} : () -> none
  %0 = "onnx.Conv"(%x, %w, %none) {auto_pad = "SAME_UPPER", group = 2 : si64, strides = [2, 2]} : (tensor<?x4x11x9xf32>, tensor<8x2x3x3xf32>, none) -> tensor<*xf32>
  %1 = "onnx.MaxPoolSingleOut"(%0) {ceil_mode = 1 : si64, kernel_shape = [3, 3], strides = [2, 2]} : (tensor<*xf32>) -> tensor<*xf32>
  return %0, %1 : tensor<*xf32>, tensor<*xf32>
}

// CHECK-LABEL: @regions
// CHECK: onnx.If %arg3 : (tensor<i1>) -> tensor<5x2xf32>
// CHECK: onnx.MatMul {{.*}} -> tensor<5x2xf32>
func.func @regions(%a: tensor<5x2x3xf32>, %b: tensor<3xf32>, %c: tensor<5x2xf32>, %which: tensor<i1>) -> tensor<*xf32> {
  %0 = "onnx.If"(%which) ({
    %1 = "onnx.MatMul"(%a, %b) : (tensor<5x2x3xf32>, tensor<3xf32>) -> tensor<*xf32>
    onnx.Yield %1 : tensor<*xf32>
  }, {
    onnx.Yield %c : tensor<5x2xf32>
  }) : (tensor<i1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @axes_decided_at_run_time
// CHECK-SAME: -> tensor<*xf32>
func.func @axes_decided_at_run_time(%x: tensor<2x3xf32>, %axes: tensor<1xi64>) -> tensor<*xf32> {
  %0 = "onnx.Unsqueeze"(%x, %axes) : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<*xf32>
  %1 = "onnx.Relu"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
