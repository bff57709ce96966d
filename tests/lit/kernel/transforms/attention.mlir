// RUN: stairwell-opt %s --shape-inference --onnx-split-reductions --onnx-fuse --choose-schedules | FileCheck %s
// RUN: stairwell-opt %s --shape-inference --onnx-split-reductions --onnx-fuse --choose-schedules --convert-onnx-to-krnl | FileCheck %s --check-prefix=LOOPS

module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "znver4"} {
  // CHECK-LABEL: func @masked
  // CHECK-NEXT: %[[MASK:.+]] = kernel.formula "TransposeMask" {{.*}} -> tensor<500x64xf32>
  // CHECK: kernel.formula "Transpose_Attention" {{.*}}algorithm = attention, tile = [6, 64, {{.*}} block = 96
  // CHECK: kernel.read %arg1
  // CHECK: kernel.read %[[MASK]]
  // CHECK-NOT: kernel.formula
  // CHECK: return

  // LOOPS-LABEL: func @masked
  // LOOPS-NOT: memref<2x64x500xf32>
  // LOOPS: memref.alloca() {{.*}} memref<1x96x64xf32>
  // LOOPS: krnl.contract %arg1
  // LOOPS: math.exp
  // LOOPS: krnl.contract %arg2
  func.func @masked(%q: tensor<2x64x32xf32>, %k: tensor<2x500x32xf32>, %v: tensor<2x500x16xf32>,
                    %mask: tensor<64x500xf32>) -> tensor<*xf32> {
    %t = "onnx.Transpose"(%k) {perm = [0, 2, 1]} : (tensor<2x500x32xf32>) -> tensor<*xf32>
    %s = "onnx.MatMul"(%q, %t) : (tensor<2x64x32xf32>, tensor<*xf32>) -> tensor<*xf32>
    %m = "onnx.Add"(%s, %mask) : (tensor<*xf32>, tensor<64x500xf32>) -> tensor<*xf32>
    %p = "onnx.Softmax"(%m) {axis = -1 : si64} : (tensor<*xf32>) -> tensor<*xf32>
    %y = "onnx.MatMul"(%p, %v) : (tensor<*xf32>, tensor<2x500x16xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: func @softmax_of_queries
  // CHECK-NOT: algorithm = attention
  // CHECK: return
  func.func @softmax_of_queries(%q: tensor<16x8xf32>, %k: tensor<8x16xf32>, %v: tensor<16x8xf32>) -> tensor<*xf32> {
    %s = "onnx.MatMul"(%q, %k) : (tensor<16x8xf32>, tensor<8x16xf32>) -> tensor<*xf32>
    %p = "onnx.Softmax"(%s) {axis = 0 : si64} : (tensor<*xf32>) -> tensor<*xf32>
    %y = "onnx.MatMul"(%p, %v) : (tensor<*xf32>, tensor<16x8xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: func @weights_are_wanted
  // CHECK-NOT: algorithm = attention
  // CHECK: return
  func.func @weights_are_wanted(%q: tensor<16x8xf32>, %k: tensor<8x16xf32>, %v: tensor<16x8xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
    %s = "onnx.MatMul"(%q, %k) : (tensor<16x8xf32>, tensor<8x16xf32>) -> tensor<*xf32>
    %p = "onnx.Softmax"(%s) {axis = 1 : si64} : (tensor<*xf32>) -> tensor<*xf32>
    %y = "onnx.MatMul"(%p, %v) : (tensor<*xf32>, tensor<16x8xf32>) -> tensor<*xf32>
    return %y, %p : tensor<*xf32>, tensor<*xf32>
  }
}
