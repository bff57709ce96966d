// RUN: stairwell-opt %s -split-input-file | stairwell-opt -split-input-file | FileCheck %s

// CHECK-LABEL: @constants
// CHECK: onnx.Constant dense<[1, 2]> : tensor<2xi64>
// CHECK: onnx.Constant {value = dense<1.000000e+00> : tensor<3xf32>} : tensor<*xf32>
func.func @constants() -> (tensor<2xi64>, tensor<*xf32>) {
  %0 = onnx.Constant dense<[1, 2]> : tensor<2xi64>
  %1 = "onnx.Constant"() {value = dense<1.0> : tensor<3xf32>} : () -> tensor<*xf32>
  return %0, %1 : tensor<2xi64>, tensor<*xf32>
}

// -----

// CHECK-LABEL: @defaults_and_unknown_ops
// CHECK: onnx.Softmax %arg0 : tensor<3xf32>
// CHECK: "onnx.NotAnOperator"
func.func @defaults_and_unknown_ops(%x: tensor<3xf32>) -> tensor<3xf32> {
  %0 = "onnx.Softmax"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %1 = "onnx.NotAnOperator"(%0) : (tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// -----

// CHECK-LABEL: @short_forms
// CHECK: onnx.Conv "stem/conv" %arg0, %arg1, %{{.}} {group = 2, strides = [2]} : (tensor<1x2x8xf32>, tensor<2x1x3xf32>, none) -> tensor<1x2x3xf32>
// CHECK: onnx.LeakyRelu "a \22quoted\22 name" %{{.}} {alpha = 0.1, note = 1 : i64} : tensor<1x2x3xf32>
// CHECK: onnx.Elu %{{.}} {alpha = 1.0e-05} : tensor<1x2x3xf32>
// CHECK: onnx.Elu %{{.}} {alpha = 0x7F800000 : f32} : tensor<1x2x3xf32>
func.func @short_forms(%x: tensor<1x2x8xf32>, %w: tensor<2x1x3xf32>) -> tensor<1x2x3xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %0 = "onnx.Conv"(%x, %w, %none) {auto_pad = "NOTSET", dilations = [1], group = 2 : si64, pads = [0, 0], strides = [2]}
      : (tensor<1x2x8xf32>, tensor<2x1x3xf32>, none) -> tensor<1x2x3xf32> loc("stem/conv")
  %1 = onnx.LeakyRelu "a \"quoted\" name" %0 {alpha = 0.1, note = 1} : tensor<1x2x3xf32>
  %2 = onnx.Elu %1 {alpha = 0.00001} : tensor<1x2x3xf32>
  %3 = onnx.Elu %2 {alpha = 0x7F800000 : f32} : tensor<1x2x3xf32>
  return %3 : tensor<1x2x3xf32>
}
