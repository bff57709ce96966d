// RUN: stairwell-opt %s -shape-inference | FileCheck %s
// RUN: stairwell-opt %s -pass-pipeline='builtin.module(shape-inference)' | FileCheck %s

// CHECK-LABEL: func.func @axes_as_attributes
// CHECK-SAME: (%arg0: tensor<4x5x6xf32> {onnx.name = "x"}) -> tensor<4x5xf32>
// CHECK: %[[AXES:.*]] = onnx.Constant dense<-1> : tensor<1xi64>
// CHECK: onnx.ReduceMin {{.*}}%arg0, %[[AXES]] {keepdims = 0
func @axes_as_attributes(%x: tensor<4x5x6xf32>) -> tensor<*xf32> attributes {input_names = ["x"]} {
  %y = "onnx.ReduceMin"(%x) {axes = [-1], keepdims = 0 : i64} : (tensor<4x5x6xf32>) -> tensor<*xf32>
  "std.return"(%y) : (tensor<*xf32>) -> ()
}

// CHECK-LABEL: func.func @absent_operand
// CHECK-SAME: -> tensor<1x3x6x6xf32>
// CHECK: %[[NONE:.*]] = onnx.NoValue
// CHECK: onnx.Conv {{.*}}%arg0, %arg1, %[[NONE]]
func @absent_operand(%x: tensor<1x2x8x8xf32>, %w: tensor<3x2x3x3xf32>) -> tensor<*xf32> {
  %none = constant unit
  %y = "onnx.Conv"(%x, %w, %none) {group = 1 : i64}
    : (tensor<1x2x8x8xf32>, tensor<3x2x3x3xf32>, none) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func.func @names_of_the_time
// CHECK-SAME: -> tensor<4x3xf32>
// CHECK: onnx.BatchNormalizationInferenceMode
// CHECK: onnx.Pad
func @names_of_the_time(%x: tensor<1x3xf32>, %s: tensor<3xf32>) -> tensor<*xf32> {
  %y = "onnx.BatchNormalizationTestMode"(%x, %s, %s, %s, %s)
    : (tensor<1x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<*xf32>
  %z = "onnx.PadConstantValuePad"(%y) {constant_value = 2.0 : f32, mode = "constant", pads = [1, 0, 2, 0]}
    : (tensor<*xf32>) -> tensor<*xf32>
  return %z : tensor<*xf32>
}

// CHECK-NOT: EntryPoint
"onnx.EntryPoint"() {func = @axes_as_attributes, numInputs = 1 : i32, numOutputs = 1 : i32} : () -> ()
