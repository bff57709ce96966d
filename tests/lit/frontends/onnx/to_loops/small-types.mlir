// RUN: stairwell-opt %s --convert-onnx-to-krnl | FileCheck %s

// CHECK: func @cast(%{{.*}}: memref<5xi8> {krnl.holds = i4}) -> (memref<5xi8> {krnl.holds = f8E5M2})
// CHECK: arith.sitofp {{.*}} i8 to f32
// CHECK: arith.bitcast {{.*}} f32 to i32
// CHECK: arith.trunci {{.*}} i32 to i8
func.func @cast(%x: tensor<5xi4>) -> tensor<5xf8E5M2> {
  %y = "onnx.Cast"(%x) {to = f8E5M2} : (tensor<5xi4>) -> tensor<5xf8E5M2>
  return %y : tensor<5xf8E5M2>
}
