// RUN: stairwell-opt %s --shape-inference --onnx-channels-last | FileCheck %s

// Only the ends are transposed.
// CHECK: onnx.Transpose {{.*}}%arg0 {perm = [0, 2, 3, 1]}
// CHECK: onnx.Transpose {{.*}}%arg1 {perm = [2, 3, 1, 0]}
// CHECK-NEXT: onnx.ChannelsLastConv {{.*}} -> tensor<1x6x6x16xf32>
// CHECK-NEXT: onnx.Add {{.*}}, %arg2
// CHECK-NEXT: onnx.Relu
// CHECK-NEXT: onnx.Concat {{.*}}axis = 3
// CHECK-NEXT: onnx.ChannelsLastMaxPool
// CHECK-NEXT: onnx.Transpose {{.*}}perm = [0, 3, 1, 2]
// CHECK-NEXT: return
func.func @network(%x: tensor<1x3x8x8xf32>, %w: tensor<16x3x3x3xf32>, %b: tensor<16xf32>) -> tensor<*xf32> {
  %0 = "onnx.Conv"(%x, %w, %b) : (tensor<1x3x8x8xf32>, tensor<16x3x3x3xf32>, tensor<16xf32>) -> tensor<*xf32>
  %1 = "onnx.Relu"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Concat"(%0, %1) {axis = 1 : si64} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %3 = "onnx.MaxPoolSingleOut"(%2) {kernel_shape = [2, 2]} : (tensor<*xf32>) -> tensor<*xf32>
  return %3 : tensor<*xf32>
}
