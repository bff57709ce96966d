// RUN: stairwell-opt %s --split-input-file --deallocate-buffers | FileCheck %s --implicit-check-not=memref.dealloc

// CHECK-LABEL: @frees_nothing
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc
func.func @frees_nothing(%y: memref<4xf32>) {
  %scratch = memref.alloc() : memref<4xf32>
  memref.copy %scratch, %y : memref<4xf32> to memref<4xf32>
  return
}

// -----

// CHECK-LABEL: @frees_one_of_two
// CHECK: memref.dealloc
func.func @frees_one_of_two() {
  %first = memref.alloc() : memref<4xf32>
  %second = memref.alloc() : memref<4xf32>
  memref.copy %first, %second : memref<4xf32> to memref<4xf32>
  memref.dealloc %first : memref<4xf32>
  return
}
