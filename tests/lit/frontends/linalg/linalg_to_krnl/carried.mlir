// RUN: stairwell-opt %s --linalg-to-krnl | FileCheck %s

// CHECK: krnl.iterate{{.*}} = 0 to 6)
// CHECK: %[[START:.+]] = memref.load %arg1
// CHECK: %[[END:.+]] = krnl.iterate{{.*}} = 0 to 9) iter_args(%{{.*}} = %[[START]])
// CHECK: arith.subf
// CHECK: memref.store %[[END]], %arg1
func.func @differences(%x: memref<9x6xf32>, %y: memref<6xf32>) {
  linalg.reduce { arith.subf } ins(%x : memref<9x6xf32>) outs(%y : memref<6xf32>) dimensions = [0]
  return
}
