// RUN: stairwell-opt %s --convert-onnx-to-krnl --outline-kernels | FileCheck %s

// CHECK-LABEL: func @layers
// CHECK: call @[[TANH:[a-z_0-9]+]](%arg0
// CHECK: call @[[TANH]](
// CHECK: call @[[TRANSPOSE:[a-z_0-9]+]](
// CHECK: func private @[[TANH]](%arg0: {{.*}} {krnl.access = "read"}, %arg1: {{.*}} {krnl.access = "write", krnl.in_place = array<i64: 0>}) attributes {krnl.kernel, no_inline}
// CHECK: func private @[[TRANSPOSE]]({{.*}} {krnl.access = "write"})
// CHECK-NOT: func
func.func @layers(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %0 = "onnx.Tanh"(%x) : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %1 = "onnx.Tanh"(%0) : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %2 = "onnx.Transpose"(%1) : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return %2 : tensor<8x8xf32>
}
