// RUN: stairwell-opt %s | FileCheck %s

// CHECK-LABEL: @fused_product
// CHECK-NOT: "onnx.
// CHECK: kernel.formula "MatMul_Tanh" {{.*}} microkernel = "f32", tile = [3, 16]
// CHECK: kernel.read %arg1[%i1 floordiv 16, %k2, %i1 mod 16]
// CHECK: math.tanh
// CHECK-NOT: "onnx.
func.func @fused_product(%a: tensor<6x4xf32>, %panels: tensor<1x4x16xf32>) -> tensor<6x8xf32> {
  %columns = onnx.Constant dense<8> : tensor<1xi64>
  %y = "onnx.Fused"() ({
    %0 = "onnx.PackedMatMul"(%a, %panels, %columns) <{tile_rows = 3 : si64}> : (tensor<6x4xf32>, tensor<1x4x16xf32>, tensor<1xi64>) -> tensor<6x8xf32>
    %1 = "onnx.Tanh"(%0) : (tensor<6x8xf32>) -> tensor<6x8xf32>
    onnx.Yield %1 : tensor<6x8xf32>
  }) : () -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}

// 0.1.0 transformed its weights for these points.
// CHECK-LABEL: @winograd
// CHECK: kernel.winograd_input {{.*}} points = array<f32: 1.000000e+00, 2.000000e+00>, tile = 2
// CHECK: kernel.winograd_output
func.func @winograd(%x: tensor<1x6x6x8xf32>) -> tensor<*xf32> {
  %size = onnx.Constant dense<4> : tensor<2xi64>
  %0 = "onnx.WinogradInput"(%x) {tile = 2 : si64, pads = [0, 0, 0, 0]} : (tensor<1x6x6x8xf32>) -> tensor<*xf32>
  %1 = "onnx.WinogradOutput"(%0, %size) {tile = 2 : si64} : (tensor<*xf32>, tensor<2xi64>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
