// RUN: stairwell-opt %s --vectorize-marked-loops --canonicalize --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @masked_tail
// CHECK: scf.for {{.*}} to %c16 step %c8
// CHECK: vector.load {{.*}} vector<8xf32>
// CHECK: vector.maskedload {{.*}} into vector<4xf32>
// CHECK: vector.maskedstore
func.func @masked_tail(%x: memref<19xf32>, %y: memref<19xf32>) {
  affine.for %i = 0 to 19 {
    %v = affine.load %x[%i] : memref<19xf32>
    affine.store %v, %y[%i] : memref<19xf32>
  } {krnl.vectorize = 8}
  return
}

// CHECK-LABEL: func @sum_of_a_column
// CHECK: scf.for {{.*}} -> (vector<4xf32>)
// CHECK: vector.gather
// CHECK: vector.shuffle
func.func @sum_of_a_column(%x: memref<16x9xf32>, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to 16 iter_args(%partial = %start) -> f32 {
    %v = affine.load %x[%i, 1] : memref<16x9xf32>
    %next = arith.addf %partial, %v : f32
    affine.yield %next : f32
  } {krnl.vectorize = 4}
  return %sum : f32
}

// CHECK-LABEL: func @close_lanes_are_loaded_together
// CHECK: vector.constant_mask [10] : vector<12xi1>
// CHECK: vector.shuffle {{.*}} [0, 3, 6, 9]
func.func @close_lanes_are_loaded_together(%x: memref<16x3xf32>, %y: memref<16xf32>) {
  affine.for %i = 0 to 16 {
    %v = affine.load %x[%i, 2] : memref<16x3xf32>
    affine.store %v, %y[%i] : memref<16xf32>
  } {krnl.vectorize = 4}
  return
}

// CHECK-LABEL: func @bools_are_bytes
// CHECK: vector.load {{.*}} vector<8xi8>
// CHECK: vector.maskedstore
func.func @bools_are_bytes(%keep: memref<16xi1>, %y: memref<16xf32>, %v: f32) {
  affine.for %i = 0 to 16 {
    %wanted = affine.load %keep[%i] : memref<16xi1>
    scf.if %wanted {
      affine.store %v, %y[%i] : memref<16xf32>
    }
  } {krnl.vectorize = 8}
  return
}

// CHECK-LABEL: func @dependent_iterations
// CHECK-NOT: vector
// CHECK: return
func.func @dependent_iterations(%x: memref<19xf32>) {
  // expected-remark @below {{one iteration may write what another uses}}
  affine.for %i = 1 to 19 {
    %v = affine.load %x[%i - 1] : memref<19xf32>
    affine.store %v, %x[%i] : memref<19xf32>
  } {krnl.vectorize = 8}
  return
}
