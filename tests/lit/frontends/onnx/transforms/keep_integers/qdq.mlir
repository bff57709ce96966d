// RUN: stairwell-opt %s --shape-inference --onnx-keep-integers | FileCheck %s

// CHECK-LABEL: func @convolution
// CHECK-NOT: DequantizeLinear
// CHECK: %[[SUMS:.+]] = onnx.ConvInteger
// CHECK: onnx.Cast{{.*}}%[[SUMS]]
// CHECK: onnx.Mul
func.func @convolution(%x: tensor<1x4x5x5xui8>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %scale = onnx.Constant dense<0.5> : tensor<f32>
  %w = onnx.Constant dense<3> : tensor<2x4x3x3xi8>
  %scales = onnx.Constant dense<[1.0, 2.0]> : tensor<2xf32>
  %a = "onnx.DequantizeLinear"(%x, %scale, %none) : (tensor<1x4x5x5xui8>, tensor<f32>, none) -> tensor<*xf32>
  %b = "onnx.DequantizeLinear"(%w, %scales, %none) {axis = 0 : si64} : (tensor<2x4x3x3xi8>, tensor<2xf32>, none) -> tensor<*xf32>
  %y = "onnx.Conv"(%a, %b, %none) : (tensor<*xf32>, tensor<*xf32>, none) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @sum_could_overflow
// CHECK-NOT: MatMulInteger
// CHECK: return
func.func @sum_could_overflow(%x: tensor<1x40000xui8>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %scale = onnx.Constant dense<0.5> : tensor<f32>
  %w = onnx.Constant dense<255> : tensor<40000x2xui8>
  %a = "onnx.DequantizeLinear"(%x, %scale, %none) : (tensor<1x40000xui8>, tensor<f32>, none) -> tensor<*xf32>
  %b = "onnx.DequantizeLinear"(%w, %scale, %none) : (tensor<40000x2xui8>, tensor<f32>, none) -> tensor<*xf32>
  %y = "onnx.MatMul"(%a, %b) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @pool
// CHECK: onnx.MaxPoolSingleOut{{.*}} tensor<1x4x2x2xi8>
// CHECK: onnx.DequantizeLinear
func.func @pool(%x: tensor<1x4x3x3xi8>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %scale = onnx.Constant dense<0.5> : tensor<f32>
  %a = "onnx.DequantizeLinear"(%x, %scale, %none) : (tensor<1x4x3x3xi8>, tensor<f32>, none) -> tensor<*xf32>
  %y = "onnx.MaxPoolSingleOut"(%a) {kernel_shape = [2, 2]} : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @weights_alone
// CHECK-NOT: DequantizeLinear
// CHECK: onnx.BlockMatMul{{.*}} {bits = 8, encoding = "signed"}
func.func @weights_alone(%x: tensor<5x8xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %scale = onnx.Constant dense<0.5> : tensor<f32>
  %w = onnx.Constant dense<-3> : tensor<8x2xi8>
  %b = "onnx.DequantizeLinear"(%w, %scale, %none) : (tensor<8x2xi8>, tensor<f32>, none) -> tensor<*xf32>
  %y = "onnx.MatMul"(%x, %b) : (tensor<5x8xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
