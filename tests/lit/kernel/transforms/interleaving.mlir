// RUN: stairwell-opt %s --shape-inference --onnx-fuse | FileCheck %s

// CHECK-LABEL: func @phases
// CHECK-NOT: onnx.Reshape
// CHECK: kernel.formula "Interleave_Exp" (%i0 < 10, %i1 < 21, %i2 < 8)
// CHECK-NEXT: kernel.read %arg0[%i0 floordiv 2, %i1 floordiv 3, {{.*}}%i0 mod 2{{.*}}%i1 mod 3{{.*}}%i2]
// CHECK-NOT: kernel.formula
func.func @phases(%x: tensor<5x7x48xf32>) -> tensor<*xf32> {
  %fine = onnx.Constant dense<[5, 7, 2, 3, 8]> : tensor<5xi64>
  %coarse = onnx.Constant dense<[10, 21, 8]> : tensor<3xi64>
  %split = "onnx.Reshape"(%x, %fine) : (tensor<5x7x48xf32>, tensor<5xi64>) -> tensor<*xf32>
  %moved = "onnx.Transpose"(%split) {perm = [0, 2, 1, 3, 4]} : (tensor<*xf32>) -> tensor<*xf32>
  %merged = "onnx.Reshape"(%moved, %coarse) : (tensor<*xf32>, tensor<3xi64>) -> tensor<*xf32>
  %y = "onnx.Exp"(%merged) : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @before_a_transposition
// CHECK: kernel.formula "Interleave"
// CHECK: kernel.formula "Transpose"
func.func @before_a_transposition(%x: tensor<5x7x16xf32>) -> tensor<*xf32> {
  %fine = onnx.Constant dense<[5, 7, 2, 8]> : tensor<4xi64>
  %coarse = onnx.Constant dense<[10, 7, 8]> : tensor<3xi64>
  %split = "onnx.Reshape"(%x, %fine) : (tensor<5x7x16xf32>, tensor<4xi64>) -> tensor<*xf32>
  %moved = "onnx.Transpose"(%split) {perm = [0, 2, 1, 3]} : (tensor<*xf32>) -> tensor<*xf32>
  %merged = "onnx.Reshape"(%moved, %coarse) : (tensor<*xf32>, tensor<3xi64>) -> tensor<*xf32>
  %y = "onnx.Transpose"(%merged) {perm = [2, 0, 1]} : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @heads_of_one_batch
// CHECK: kernel.read %arg0[0, %i1, %i0 * 8 + %i2]
func.func @heads_of_one_batch(%x: tensor<1x7x24xf32>) -> tensor<*xf32> {
  %fine = onnx.Constant dense<[1, 7, 3, 8]> : tensor<4xi64>
  %coarse = onnx.Constant dense<[3, 7, 8]> : tensor<3xi64>
  %split = "onnx.Reshape"(%x, %fine) : (tensor<1x7x24xf32>, tensor<4xi64>) -> tensor<*xf32>
  %moved = "onnx.Transpose"(%split) {perm = [0, 2, 1, 3]} : (tensor<*xf32>) -> tensor<*xf32>
  %y = "onnx.Reshape"(%moved, %coarse) : (tensor<*xf32>, tensor<3xi64>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
