// RUN: stairwell-opt %s --check-buffer-sizes | FileCheck %s

// CHECK-LABEL: @dynamic
func.func @dynamic(%x: memref<?xf32>, %y: memref<?xf32>) {
  // CHECK: cf.assert %{{.*}}, "linalg.exp at line [[# @LINE + 2]]: dimension #0 of input/output operand #1
  // CHECK: linalg.exp ins
  linalg.exp ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// CHECK-LABEL: @unchecked
// CHECK-NOT: cf.assert
func.func @unchecked(%x: memref<4xf32>, %y: memref<4xf32>, %i: index) -> f32 {
  linalg.exp ins(%x : memref<4xf32>) outs(%y : memref<4xf32>)
  %element = memref.load %y[%i] : memref<4xf32>
  return %element : f32
}
