// RUN: stairwell-opt %s --shape-inference --onnx-decompose | FileCheck %s --implicit-check-not=onnx.microsoft

// CHECK-LABEL: func @fused
// CHECK: onnx.Add
// CHECK: onnx.Gelu
func.func @fused(%x: tensor<2x8xf32>, %bias: tensor<8xf32>) -> tensor<*xf32> {
  %y = "onnx.microsoft.BiasGelu"(%x, %bias) : (tensor<2x8xf32>, tensor<8xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @few_bits
// CHECK: onnx.Words{{.*}} tensor<3x2x2xi32>
// CHECK: onnx.BlockMatMul{{.*}} encoding = "centred"{{.*}} tensor<2x3xf32>
func.func @few_bits(%x: tensor<2x32xf32>, %w: tensor<3x2x8xui8>, %scales: tensor<3x2xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %y = "onnx.microsoft.MatMulNBits"(%x, %w, %scales, %none, %none, %none) {K = 32 : si64, N = 3 : si64, block_size = 16 : si64}
      : (tensor<2x32xf32>, tensor<3x2x8xui8>, tensor<3x2xf32>, none, none, none) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @heads
// CHECK: onnx.Softmax{{.*}} tensor<1x2x3x3xf32>
func.func @heads(%x: tensor<1x3x8xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %y:3 = "onnx.microsoft.MultiHeadAttention"(%x, %x, %x, %none, %none, %none, %none, %none) {num_heads = 2 : si64}
      : (tensor<1x3x8xf32>, tensor<1x3x8xf32>, tensor<1x3x8xf32>, none, none, none, none, none) -> (tensor<*xf32>, none, none)
  return %y#0 : tensor<*xf32>
}

// CHECK-LABEL: func @quantised
// CHECK: onnx.Sigmoid
// CHECK: onnx.BitCast
// CHECK: onnx.Cast{{.*}} tensor<4xui8>
func.func @quantised(%x: tensor<4xui8>, %scale: tensor<f32>, %zero: tensor<ui8>) -> tensor<*xui8> {
  %y = "onnx.microsoft.QLinearSigmoid"(%x, %scale, %zero, %scale, %zero)
      : (tensor<4xui8>, tensor<f32>, tensor<ui8>, tensor<f32>, tensor<ui8>) -> tensor<*xui8>
  return %y : tensor<*xui8>
}
