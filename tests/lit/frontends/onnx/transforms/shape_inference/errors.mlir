// RUN: not stairwell-opt --shape-inference %s -split-input-file 2>&1 | FileCheck %s

// CHECK: Add node 'residual': the shapes [2, 3] and [4, 3] do not broadcast
func.func @no_broadcast(%a: tensor<2x3xf32>, %b: tensor<4x3xf32>) -> tensor<*xf32> {
  %0 = "onnx.Add"(%a, %b) : (tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<*xf32> loc("residual")
  return %0 : tensor<*xf32>
}

// -----

// CHECK: Mul node: the operands' element types differ: 'f32' and 'i64'
func.func @mixed_types(%a: tensor<2xf32>, %b: tensor<2xi64>) -> tensor<*xf32> {
  %0 = "onnx.Mul"(%a, %b) : (tensor<2xf32>, tensor<2xi64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// CHECK: Exp node: does not take elements of type 'i32'
func.func @integer_exp(%x: tensor<2xi32>) -> tensor<*xi32> {
  %0 = "onnx.Exp"(%x) : (tensor<2xi32>) -> tensor<*xi32>
  return %0 : tensor<*xi32>
}

// -----

// CHECK: Relu node: the result is 'tensor<2xf32>', but is declared as 'tensor<3xf32>'
func.func @wrong_declaration(%x: tensor<2xf32>) -> tensor<3xf32> {
  %0 = "onnx.Relu"(%x) : (tensor<2xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

// CHECK: Reshape node: the elements of [2, 3] do not fill the shape [4, -1]
func.func @no_fit(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %shape = onnx.Constant dense<[4, -1]> : tensor<2xi64>
  %0 = "onnx.Reshape"(%x, %shape) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// CHECK: Transpose node: axis 0 is given twice
func.func @no_permutation(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %0 = "onnx.Transpose"(%x) {perm = [0, 0]} : (tensor<2x3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// CHECK: AveragePool node: the kernel, strides and dilations must be positive
func.func @no_stride(%x: tensor<1x1x4xf32>) -> tensor<*xf32> {
  %0 = "onnx.AveragePool"(%x) {kernel_shape = [2], strides = [0]} : (tensor<1x1x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// CHECK: ConstantOfShape node: the result's shape [4294967296, 4294967296] has too many elements
func.func @overflow() -> tensor<*xf32> {
  %shape = onnx.Constant dense<4294967296> : tensor<2xi64>
  %0 = "onnx.ConstantOfShape"(%shape) : (tensor<2xi64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// CHECK: Sizes node: cannot read the formula "dim(0, 1)"
func.func @no_such_axis(%x: tensor<?xf32>) -> tensor<1xi64> {
  %0 = "onnx.Sizes"(%x) {values = ["dim(0, 1)"]} : (tensor<?xf32>) -> tensor<1xi64>
  return %0 : tensor<1xi64>
}
