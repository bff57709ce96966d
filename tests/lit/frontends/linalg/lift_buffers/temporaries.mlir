// RUN: stairwell-opt %s --linalg-lift-buffers | FileCheck %s

// CHECK-LABEL: @temporary_goes
// CHECK-NOT: memref.alloc
// CHECK: %[[POWER:.+]] = linalg.exp
// CHECK: %[[Y:.+]] = linalg.abs ins(%[[POWER]]
// CHECK: materialize_in_destination %[[Y]] in writable %arg1
func.func @temporary_goes(%x: memref<8xf32>, %y: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.exp ins(%x : memref<8xf32>) outs(%t : memref<8xf32>)
  linalg.abs ins(%t : memref<8xf32>) outs(%y : memref<8xf32>)
  memref.dealloc %t : memref<8xf32>
  return
}

// CHECK-LABEL: @source_changes_meanwhile
// CHECK: %[[KEPT:.+]] = memref.alloc
// CHECK: in writable %[[KEPT]]
// CHECK: memref.copy
func.func @source_changes_meanwhile(%x: memref<8xf32>, %y: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.exp ins(%x : memref<8xf32>) outs(%t : memref<8xf32>)
  memref.copy %y, %x : memref<8xf32> to memref<8xf32>
  linalg.abs ins(%t : memref<8xf32>) outs(%y : memref<8xf32>)
  memref.dealloc %t : memref<8xf32>
  return
}
