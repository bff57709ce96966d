// RUN: stairwell-opt %s --split-input-file --verify-diagnostics --convert-krnl-to-affine | FileCheck %s

func.func @tiles_cut_a_diagonal(%x: memref<9x9xf32>) {
  %i, %j = krnl.define_loops 2
  %tiles, %within = krnl.block %j 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  // expected-error @below {{'affine.store' in one iteration must come before 'affine.load' in a later one, but the order would swap them}}
  krnl.iterate(%tiles, %i, %within) with (%i -> %r = 1 to 9, %j -> %c = 0 to 8) {
    // expected-note @below {{the later access}}
    %v = affine.load %x[%r - 1, %c + 1] : memref<9x9xf32>
    // expected-note @below {{the earlier access}}
    affine.store %v, %x[%r, %c] : memref<9x9xf32>
  }
  return
}

// -----

// CHECK-LABEL: func @halves_never_meet
// CHECK: affine.parallel
func.func @halves_never_meet(%x: memref<?xf32>, %n: index) {
  %i = krnl.define_loops 1
  krnl.parallel(%i) : !krnl.loop
  krnl.iterate(%i) with (%i -> %k = 0 to %n) {
    %v = affine.load %x[%k + symbol(%n)] : memref<?xf32>
    affine.store %v, %x[%k] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @a_sum_in_any_order
// CHECK-NEXT: affine.for {{.*}} to 7
// CHECK-NEXT: affine.for {{.*}} to 5
func.func @a_sum_in_any_order(%x: memref<5x7xf32>, %total: memref<f32>) {
  %i, %j = krnl.define_loops 2
  krnl.iterate(%j, %i) with (%i -> %r = 0 to 5, %j -> %c = 0 to 7) {
    %v = affine.load %x[%r, %c] : memref<5x7xf32>
    %old = affine.load %total[] : memref<f32>
    %new = arith.addf %old, %v : f32
    affine.store %new, %total[] : memref<f32>
  }
  return
}

// CHECK-LABEL: func @a_carried_difference
// CHECK-NEXT: affine.for {{.*}} to 5
// CHECK-NEXT: affine.for {{.*}} to 7
func.func @a_carried_difference(%x: memref<5x7xf32>, %first: f32) -> f32 {
  %i, %j = krnl.define_loops 2
  // expected-warning @below {{these loops run in their written order}}
  %last = krnl.iterate(%j, %i) with (%i -> %r = 0 to 5, %j -> %c = 0 to 7) iter_args(%old = %first) -> (f32) {
    %v = affine.load %x[%r, %c] : memref<5x7xf32>
    // expected-note @below {{the later access}}
    %new = arith.subf %v, %old : f32
    // expected-note @below {{the earlier access}}
    krnl.yield %new : f32
  }
  return %last : f32
}

// -----

func.func @vectors_reach_the_next_iteration(%x: memref<64xf32>, %v: vector<8xf32>) {
  %i = krnl.define_loops 1
  krnl.parallel(%i) : !krnl.loop
  // expected-error @below {{threads would share them}}
  krnl.iterate(%i) with (%i -> %k = 0 to 8) {
    %at = affine.apply affine_map<(k) -> (7 * k)>(%k)
    // expected-note @below {{the earlier access}}
    // expected-note @below {{the later access}}
    vector.store %v, %x[%at] : memref<64xf32>, vector<8xf32>
  }
  return
}
