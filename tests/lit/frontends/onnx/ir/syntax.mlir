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
// CHECK: "onnx.Softmax"(%arg0) <{axis = -1 : si64}>
// CHECK: "onnx.NotAnOperator"
func.func @defaults_and_unknown_ops(%x: tensor<3xf32>) -> tensor<3xf32> {
  %0 = "onnx.Softmax"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %1 = "onnx.NotAnOperator"(%0) : (tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}
