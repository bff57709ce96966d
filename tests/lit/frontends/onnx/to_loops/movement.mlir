// RUN: stairwell-opt --convert-onnx-to-krnl %s | FileCheck %s

// CHECK-LABEL: @transpose
// CHECK: krnl.iterate({{.*}} -> %[[I:.*]] = 0 to 3, {{.*}} -> %[[J:.*]] = 0 to 4, {{.*}} -> %[[K:.*]] = 0 to 2)
// CHECK-NEXT: affine.load %arg0[%[[K]], %[[I]], %[[J]]]
func.func @transpose(%x: tensor<2x3x4xf32>) -> tensor<*xf32> {
  %0 = "onnx.Transpose"(%x) {perm = [1, 2, 0]} : (tensor<2x3x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @slice_backwards_then_expand
// CHECK: krnl.iterate({{.*}} -> %[[I:.*]] = 0 to 4)
// CHECK-NEXT: affine.load %arg0[%[[I]] * -2 + 7]
// CHECK: krnl.iterate({{.*}} -> %{{.*}} = 0 to 3, {{.*}} -> %[[J:.*]] = 0 to 4)
// CHECK-NEXT: affine.load %{{.*}}[%[[J]]]
func.func @slice_backwards_then_expand(%x: tensor<9xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %back = onnx.Constant dense<-2> : tensor<1xi64>
  %end = onnx.Constant dense<-9223372036854775808> : tensor<1xi64>
  %shape = onnx.Constant dense<[3, 1]> : tensor<2xi64>
  %0 = "onnx.Slice"(%x, %back, %end, %none, %back) : (tensor<9xf32>, tensor<1xi64>, tensor<1xi64>, none, tensor<1xi64>) -> tensor<*xf32>
  %1 = "onnx.Expand"(%0, %shape) : (tensor<*xf32>, tensor<2xi64>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: @concat
// CHECK: %[[FIRST:.*]] = memref.dim %arg0
// CHECK: affine.store %{{.*}}, %[[RESULT:.*]][%{{.*}}]
// CHECK: affine.store %{{.*}}, %[[RESULT]][%{{.*}} + symbol(%[[FIRST]])]
func.func @concat(%a: tensor<?xf32>, %b: tensor<3xf32>) -> tensor<*xf32> {
  %0 = "onnx.Concat"(%a, %b) {axis = 0 : si64} : (tensor<?xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @indices_are_checked_first
// CHECK: %[[VALID:.*]] = krnl.iterate{{.*}} iter_args
// CHECK: krnl.require %[[VALID]], "Gather node 'embedding': an index is out of range for the size 10"
// CHECK: memref.load %arg0
func.func @indices_are_checked_first(%table: tensor<10x4xf32>, %ids: tensor<?xi32>) -> tensor<*xf32> {
  %0 = "onnx.Gather"(%table, %ids) : (tensor<10x4xf32>, tensor<?xi32>) -> tensor<*xf32> loc("embedding")
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @pad_and_crop
// CHECK: krnl.iterate({{.*}} = 0 to 6)
// CHECK: krnl.iterate({{.*}} -> %[[I:.*]] = 0 to 4)
// CHECK-NEXT: affine.load %arg0[%[[I]]]
// CHECK-NEXT: affine.store %{{.*}}[%[[I]] + 2]
func.func @pad_and_crop(%x: tensor<5xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %pads = onnx.Constant dense<[2, -1]> : tensor<2xi64>
  %0 = "onnx.Pad"(%x, %pads, %none, %none) : (tensor<5xf32>, tensor<2xi64>, none, none) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
