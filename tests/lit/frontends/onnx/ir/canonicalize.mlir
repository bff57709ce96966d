// RUN: stairwell-opt --canonicalize %s | FileCheck %s

// CHECK-LABEL: @no_ops
// CHECK-NEXT: return %arg0
func.func @no_ops(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %shape = onnx.Constant dense<[2, 3]> : tensor<2xi64>
  %zeros = onnx.Constant dense<0> : tensor<2xi64>
  %0 = "onnx.Identity"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "onnx.Cast"(%0) {to = f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = "onnx.Expand"(%1, %shape) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<2x3xf32>
  %3 = "onnx.Reshape"(%2, %shape) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<2x3xf32>
  %4 = "onnx.Slice"(%3, %zeros, %shape, %none, %none) : (tensor<2x3xf32>, tensor<2xi64>, tensor<2xi64>, none, none) -> tensor<2x3xf32>
  %5 = "onnx.Transpose"(%4) : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %6 = "onnx.Transpose"(%5) {perm = [1, 0]} : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return %6 : tensor<2x3xf32>
}

// CHECK-LABEL: @same_type_but_not_the_same
// CHECK: onnx.Transpose
// CHECK: onnx.Slice
// CHECK: onnx.Reshape
func.func @same_type_but_not_the_same(%x: tensor<3x3xf32>, %y: tensor<?x?xf32>, %shape: tensor<2xi64>) -> (tensor<3x3xf32>, tensor<?x?xf32>) {
  %none = "onnx.NoValue"() {value} : () -> none
  %last = onnx.Constant dense<-1> : tensor<1xi64>
  %before = onnx.Constant dense<-9> : tensor<1xi64>
  %0 = "onnx.Transpose"(%x) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %1 = "onnx.Slice"(%0, %last, %before, %none, %last) : (tensor<3x3xf32>, tensor<1xi64>, tensor<1xi64>, none, tensor<1xi64>) -> tensor<3x3xf32>
  %2 = "onnx.Reshape"(%y, %shape) : (tensor<?x?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return %1, %2 : tensor<3x3xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: @transposes_merge
// CHECK-NEXT: onnx.Transpose {{.*}}%arg0 {perm = [1, 2, 0]}
// CHECK-NEXT: return
func.func @transposes_merge(%x: tensor<2x3x4xf32>) -> tensor<3x4x2xf32> {
  %0 = "onnx.Transpose"(%x) {perm = [1, 0, 2]} : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  %1 = "onnx.Transpose"(%0) {perm = [0, 2, 1]} : (tensor<3x2x4xf32>) -> tensor<3x4x2xf32>
  return %1 : tensor<3x4x2xf32>
}

// CHECK-LABEL: @reshapes_merge_unless_a_size_is_kept
// CHECK: %[[FLAT:.*]] = onnx.Flatten {{.*}}%arg0
// CHECK: onnx.Reshape {{.*}}%arg0,
// CHECK: onnx.Reshape {{.*}}%[[FLAT]],
func.func @reshapes_merge_unless_a_size_is_kept(%x: tensor<2x3x4xf32>) -> (tensor<8x3xf32>, tensor<6x2x2xf32>) {
  %plain = onnx.Constant dense<[-1, 3]> : tensor<2xi64>
  %keeping = onnx.Constant dense<[0, 2, -1]> : tensor<3xi64>
  %0 = "onnx.Flatten"(%x) {axis = 2 : si64} : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  %1 = "onnx.Reshape"(%0, %plain) : (tensor<6x4xf32>, tensor<2xi64>) -> tensor<8x3xf32>
  %2 = "onnx.Reshape"(%0, %keeping) : (tensor<6x4xf32>, tensor<3xi64>) -> tensor<6x2x2xf32>
  return %1, %2 : tensor<8x3xf32>, tensor<6x2x2xf32>
}

// CHECK-LABEL: func @dense_block
// CHECK: %[[TWO:.+]] = onnx.Concat %arg0, %arg1 {
// CHECK: %[[THREE:.+]] = onnx.Concat %[[TWO]], %arg2 {
// CHECK: onnx.Concat %[[THREE]], %arg1 {
// CHECK: onnx.Concat %arg0, %arg1, %arg2 {axis = 2}
func.func @dense_block(%a: tensor<1x2x3xf32>, %b: tensor<1x2x3xf32>, %c: tensor<1x2x3xf32>)
    -> (tensor<1x4x3xf32>, tensor<1x6x3xf32>, tensor<1x8x3xf32>, tensor<1x2x9xf32>) {
  %two = onnx.Concat %a, %b {axis = 1} : (tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x4x3xf32>
  %three = onnx.Concat %a, %b, %c {axis = 1} : (tensor<1x2x3xf32>, tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x6x3xf32>
  %four = onnx.Concat %a, %b, %c, %b {axis = 1} : (tensor<1x2x3xf32>, tensor<1x2x3xf32>, tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x8x3xf32>
  %other = onnx.Concat %a, %b, %c {axis = 2} : (tensor<1x2x3xf32>, tensor<1x2x3xf32>, tensor<1x2x3xf32>) -> tensor<1x2x9xf32>
  return %two, %three, %four, %other : tensor<1x4x3xf32>, tensor<1x6x3xf32>, tensor<1x8x3xf32>, tensor<1x2x9xf32>
}
