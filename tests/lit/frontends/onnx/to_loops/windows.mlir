// RUN: stairwell-opt --convert-onnx-to-krnl %s | FileCheck %s

// CHECK-LABEL: @grouped_and_padded
// CHECK: krnl.iterate({{.*}} -> %[[N:.*]] = 0 to 1, {{.*}} -> %[[M:.*]] = 0 to 6, {{.*}} -> %[[X:.*]] = 0 to 5)
// CHECK: affine.load %arg2[%[[M]]]
// CHECK: krnl.iterate({{.*}} -> %[[K:.*]] = 0 to 3) iter_args
// CHECK: scf.if
// CHECK: krnl.iterate({{.*}} -> %[[C:.*]] = 0 to 2) iter_args
// CHECK-NEXT: affine.load %arg0[%[[N]], (%[[M]] floordiv 3) * 2 + %[[C]], %[[X]] * 2 + %[[K]] - 1]
// CHECK-NEXT: affine.load %arg1[%[[M]], %[[C]], %[[K]]]
func.func @grouped_and_padded(%x: tensor<1x4x9xf32>, %w: tensor<6x2x3xf32>, %b: tensor<6xf32>) -> tensor<*xf32> {
  %0 = "onnx.Conv"(%x, %w, %b) {group = 2 : si64, pads = [1, 1], strides = [2]} : (tensor<1x4x9xf32>, tensor<6x2x3xf32>, tensor<6xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @no_padding_no_branch
// CHECK: krnl.require %{{.*}}, "MaxPoolSingleOut node: the window is larger than the padded input"
// CHECK-NOT: scf.if
// CHECK: arith.maximumf
func.func @no_padding_no_branch(%x: tensor<1x1x?xf32>) -> tensor<*xf32> {
  %0 = "onnx.MaxPoolSingleOut"(%x) {kernel_shape = [3]} : (tensor<1x1x?xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// The sum takes the 4 elements; the count takes their padding too, but not what lies beyond it.
// CHECK-LABEL: @divisor_counts_padding
// CHECK: arith.cmpi ult, %{{.*}}, %c4
// CHECK: arith.cmpi ult, %{{.*}}, %c6
// CHECK: arith.divf
func.func @divisor_counts_padding(%x: tensor<1x1x4xf32>) -> tensor<*xf32> {
  %0 = "onnx.AveragePool"(%x) {ceil_mode = 1 : si64, count_include_pad = 1 : si64, kernel_shape = [3], pads = [1, 1], strides = [2]} : (tensor<1x1x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
