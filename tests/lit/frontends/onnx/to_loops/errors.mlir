// RUN: stairwell-opt --convert-onnx-to-krnl %s -split-input-file -verify-diagnostics

func.func @unknown_op(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{onnx.NotAnOperator is not supported}}
  %0 = "onnx.NotAnOperator"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @unknown_axes(%x: tensor<2xf32>, %axes: tensor<1xi64>) -> tensor<*xf32> {
  // expected-error @below {{not known until it runs}}
  %0 = "onnx.Unsqueeze"(%x, %axes) : (tensor<2xf32>, tensor<1xi64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// expected-error @below {{input 0 of 'unknown_rank' has no rank}}
func.func @unknown_rank(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "onnx.Relu"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

func.func @declared_result(%x: tensor<2x3xf32>, %axis: tensor<i64>) -> tensor<2x3xf32> {
  // expected-error @below {{CumSum node: its axes or the rank of its result are not known until it runs}}
  %0 = "onnx.CumSum"(%x, %axis) : (tensor<2x3xf32>, tensor<i64>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
