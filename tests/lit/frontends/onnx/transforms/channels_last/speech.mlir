// RUN: stairwell-opt %s --shape-inference --onnx-decompose --onnx-fold-constants --onnx-channels-last --onnx-fold-constants --canonicalize --onnx-fuse --choose-schedules | FileCheck %s

module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "haswell"} {
  // The channels stay last from one to the other, and a pointwise convolution gets a whole tile.
  // CHECK-LABEL: func @upsample
  // CHECK: kernel.formula "{{.*}}Conv" {{.*}} -> tensor<1x101x64xf32>
  // CHECK-NOT: kernel.formula "{{.*}}Transpose
  // CHECK: kernel.formula "Conv" {{.*}} -> tensor<1x404x32xf32>{{.*}} tile = [6, 16]
  func.func @upsample(%x: tensor<1x32x100xf32>) -> tensor<*xf32> {
    %none = "onnx.NoValue"() {value} : () -> none
    %w = onnx.Constant dense<0.5> : tensor<32x16x8xf32>
    %v = onnx.Constant dense<0.5> : tensor<32x16x1xf32>
    %up = "onnx.ConvTranspose"(%x, %w, %none) {strides = [4]} : (tensor<1x32x100xf32>, tensor<32x16x8xf32>, none) -> tensor<*xf32>
    %y = "onnx.Conv"(%up, %v, %none) : (tensor<*xf32>, tensor<32x16x1xf32>, none) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
}
