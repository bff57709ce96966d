// RUN: stairwell-opt %s --onnx-round-activations | FileCheck %s
// RUN: stairwell-opt %s --onnx-round-activations --onnx-fuse | FileCheck %s --check-prefix=KERNEL

module attributes {krnl.cpu = "haswell", krnl.triple = "x86_64-pc-linux-gnu"} {
  // CHECK-LABEL: func @allowed
  // CHECK: onnx.ReduceMax
  // CHECK: onnx.Round
  // CHECK: onnx.NibbleMatMul{{.*}}tensor<3x2x8xi32>{{.*}}tensor<1x2x4x16xi32>
  // KERNEL: kernel.formula "NibbleMatMul"
  // KERNEL-COUNT-2: kernel.dot "u8x4_i8x4_modest"
  // KERNEL: kernel.fold addf
  func.func @allowed(%x: tensor<3x64xf32>, %scales: tensor<16x2xf32>) -> tensor<3x16xf32> {
    %none = "onnx.NoValue"() {value} : () -> none
    %codes = onnx.Constant dense<305419896> : tensor<16x2x4xi32>
    %y = "onnx.BlockMatMul"(%x, %codes, %scales, %none) {bits = 4 : si64, encoding = "centred", may_round}
        : (tensor<3x64xf32>, tensor<16x2x4xi32>, tensor<16x2xf32>, none) -> tensor<3x16xf32>
    return %y : tensor<3x16xf32>
  }

  // CHECK-LABEL: func @not_allowed
  // CHECK: onnx.BlockMatMul
  func.func @not_allowed(%x: tensor<3x64xf32>, %scales: tensor<16x2xf32>) -> tensor<3x16xf32> {
    %none = "onnx.NoValue"() {value} : () -> none
    %codes = onnx.Constant dense<305419896> : tensor<16x2x4xi32>
    %y = "onnx.BlockMatMul"(%x, %codes, %scales, %none) {bits = 4 : si64, encoding = "centred"}
        : (tensor<3x64xf32>, tensor<16x2x4xi32>, tensor<16x2xf32>, none) -> tensor<3x16xf32>
    return %y : tensor<3x16xf32>
  }
}
