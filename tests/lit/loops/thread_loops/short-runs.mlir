// RUN: stairwell-opt %s --split-input-file --lower-affine --thread-loops | FileCheck %s

// CHECK-LABEL: @a_short_run_wakes_no_thread
// CHECK-NOT: omp.parallel
module attributes {krnl.threads = 2} {
  func.func @a_short_run_wakes_no_thread(%x: memref<100000xf32>, %v: f32) {
    affine.parallel (%i) = (0) to (100000) {
      affine.store %v, %x[%i] : memref<100000xf32>
    }
    return
  }
}

// -----

// CHECK-LABEL: @a_dynamic_size_decides_as_it_runs
// CHECK: %[[ENOUGH:.*]] = arith.cmpf uge
// CHECK: %[[TEAM:.*]] = arith.select %[[ENOUGH]]
// CHECK: omp.parallel num_threads(%[[TEAM]] : i32)
module attributes {krnl.threads = 2} {
  func.func @a_dynamic_size_decides_as_it_runs(%x: memref<?xf32>, %n: index, %v: f32) {
    affine.parallel (%i) = (0) to (symbol(%n)) {
      affine.store %v, %x[%i] : memref<?xf32>
    }
    return
  }
}
