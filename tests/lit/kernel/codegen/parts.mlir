// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules --onnx-concat-in-place | FileCheck %s
// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules --onnx-concat-in-place --convert-onnx-to-krnl | FileCheck %s --check-prefix=LOOPS
// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules --onnx-concat-in-place --convert-onnx-to-krnl --convert-krnl-to-affine | FileCheck %s --check-prefix=AFFINE --implicit-check-not=krnl.parameter

// An input is not computed, so it is copied.
// CHECK-LABEL: func @joined
// CHECK: kernel.assemble %{{.*}}, %arg0, %{{.*}} at [1] in_place [0, 2]

// AFFINE: affine.for

// LOOPS-LABEL: func @joined
// LOOPS: krnl.parameter %c16
// LOOPS: %[[WHOLE:.+]] = memref.alloc() : memref<4x24xf32>
// LOOPS-NOT: memref.alloc
// LOOPS: math.sin
// LOOPS: memref.store %{{.*}}, %[[WHOLE]]
// LOOPS-NOT: memref.alloc
// LOOPS: math.cos
// LOOPS: memref.store %{{.*}}, %[[WHOLE]]
// LOOPS: return %[[WHOLE]]
func.func @joined(%x: tensor<4x8xf32>) -> tensor<*xf32> {
  %a = "onnx.Sin"(%x) : (tensor<4x8xf32>) -> tensor<*xf32>
  %b = "onnx.Cos"(%x) : (tensor<4x8xf32>) -> tensor<*xf32>
  %y = "onnx.Concat"(%a, %x, %b) {axis = 1 : si64} : (tensor<*xf32>, tensor<4x8xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// A result must be in one piece.
// CHECK-LABEL: func @also_returned
// CHECK: kernel.assemble {{.*}} in_place []
func.func @also_returned(%x: tensor<4x8xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %a = "onnx.Sin"(%x) : (tensor<4x8xf32>) -> tensor<*xf32>
  %y = "onnx.Concat"(%a, %x) {axis = 1 : si64} : (tensor<*xf32>, tensor<4x8xf32>) -> tensor<*xf32>
  return %y, %a : tensor<*xf32>, tensor<*xf32>
}
