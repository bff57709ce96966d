// RUN: stairwell-opt %s --split-input-file --pass-pipeline='builtin.module(lower-affine,func.func(thread-loops))' | FileCheck %s --implicit-check-not=omp.parallel

module attributes {krnl.threads = 4} {
  // Three rows do not keep four threads busy, but 3 x 8 do.
  // CHECK-LABEL: @collapsed
  // CHECK: %[[FOUR:.*]] = arith.constant 4 : i32
  // CHECK: omp.parallel num_threads(%[[FOUR]] : i32)
  // CHECK-NEXT: omp.wsloop nowait
  // CHECK-NEXT: omp.loop_nest (%[[I:.*]], %[[J:.*]]) : index = {{.*}} collapse(2)
  // CHECK-NEXT: scf.parallel (%[[K:.*]]) =
  // CHECK-NEXT: memref.store %{{.*}}[%[[I]], %[[J]], %[[K]]]
  func.func @collapsed(%x: memref<3x8x999xf32>, %v: f32) {
    affine.parallel (%i, %j, %k) = (0, 0, 0) to (3, 8, 999) {
      affine.store %v, %x[%i, %j, %k] : memref<3x8x999xf32>
    }
    return
  }

  // CHECK-LABEL: @forall
  // CHECK: omp.parallel
  func.func @forall(%x: memref<9999xf32>, %v: f32) {
    scf.forall (%i) in (9999) {
      memref.store %v, %x[%i] : memref<9999xf32>
    }
    return
  }

  // CHECK-LABEL: @sequential
  // CHECK-COUNT-3: scf.parallel
  func.func @sequential(%x: memref<?xf32>, %n: index, %v: f32, %ok: i1) -> f32 {
    affine.parallel (%i) = (0) to (16) {
      affine.store %v, %x[%i] : memref<?xf32>
    }
    affine.parallel (%i) = (0) to (symbol(%n)) {
      krnl.require %ok, "can fail"
    }
    %sum = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addf") -> f32 {
      affine.yield %v : f32
    }
    return %sum : f32
  }
}

// -----

module attributes {krnl.threads = 1} {
  // CHECK-LABEL: @one_thread
  // CHECK: scf.parallel
  func.func @one_thread(%x: memref<99999xf32>, %v: f32) {
    affine.parallel (%i) = (0) to (99999) {
      affine.store %v, %x[%i] : memref<99999xf32>
    }
    return
  }
}
