// RUN: stairwell-opt %s --schedule-loops | FileCheck %s

module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "znver4", krnl.threads = 2 : i64} {
  // CHECK-LABEL: func @one_long_loop
  // CHECK: %[[TILES:.+]], %[[WITHIN:.+]] = krnl.block
  // CHECK: krnl.parallel(%[[TILES]])
  // CHECK: krnl.vectorize %[[WITHIN]], 16
  func.func @one_long_loop(%x: memref<1000000xf32>, %y: memref<1000000xf32>) {
    %loop = krnl.define_loops 1
    krnl.iterate(%loop) with (%loop -> %i = 0 to 1000000) {
      %v = memref.load %x[%i] : memref<1000000xf32>
      memref.store %v, %y[%i] : memref<1000000xf32>
    }
    return
  }

  // CHECK-LABEL: func @too_small_for_threads
  // CHECK-NOT: krnl.parallel
  // CHECK: krnl.vectorize
  func.func @too_small_for_threads(%x: memref<100xf32>, %y: memref<100xf32>) {
    %loop = krnl.define_loops 1
    krnl.iterate(%loop) with (%loop -> %i = 0 to 100) {
      %v = memref.load %x[%i] : memref<100xf32>
      memref.store %v, %y[%i] : memref<100xf32>
    }
    return
  }

  // CHECK-LABEL: func @each_iteration_reads_the_last
  // CHECK-NOT: krnl.optimize_loops
  // CHECK: return
  func.func @each_iteration_reads_the_last(%x: memref<1000000xf32>) {
    %loop = krnl.define_loops 1
    krnl.iterate(%loop) with (%loop -> %i = 1 to 1000000) {
      %v = affine.load %x[%i - 1] : memref<1000000xf32>
      affine.store %v, %x[%i] : memref<1000000xf32>
    }
    return
  }
}
