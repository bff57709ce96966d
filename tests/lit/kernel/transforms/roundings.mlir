// RUN: stairwell-opt %s --onnx-fuse | FileCheck %s

// CHECK-LABEL: func @between_ops
// CHECK: %[[SQUARE:.+]] = arith.mulf
// CHECK-NEXT: math.exp %[[SQUARE]]
// CHECK-NEXT: arith.truncf
func.func @between_ops(%x: tensor<8xf16>) -> tensor<8xf16> {
  %a = "onnx.Mul"(%x, %x) : (tensor<8xf16>, tensor<8xf16>) -> tensor<8xf16>
  %b = "onnx.Exp"(%a) : (tensor<8xf16>) -> tensor<8xf16>
  return %b : tensor<8xf16>
}

// CHECK-LABEL: func @cast_of_the_model
// CHECK: arith.truncf
// CHECK-NEXT: arith.extf
// CHECK-NEXT: math.exp
func.func @cast_of_the_model(%x: tensor<8xf32>) -> tensor<8xf16> {
  %a = "onnx.Cast"(%x) {to = f16} : (tensor<8xf32>) -> tensor<8xf16>
  %b = "onnx.Exp"(%a) : (tensor<8xf16>) -> tensor<8xf16>
  return %b : tensor<8xf16>
}
