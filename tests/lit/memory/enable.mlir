// RUN: stairwell-opt --enable-memory-pool --enable-memory-pool %s | FileCheck %s

// CHECK-LABEL: @intermediate_but_not_result
// CHECK: %[[ZERO:.*]] = arith.constant 0 : i64
// CHECK: %[[RESULT:.*]] = memref.alloc() : memref<3x5xf16>
// CHECK: %[[POOL:.*]] = memref.alloc() : memref<30xi8>
// CHECK: %[[BUFFER:.*]] = "krnl.getref"(%[[POOL]], %[[ZERO]]) : (memref<30xi8>, i64) -> memref<3x5xf16>
// CHECK: memref.copy %[[BUFFER]], %[[RESULT]]
// CHECK: memref.dealloc %[[POOL]]
func.func @intermediate_but_not_result(%x: memref<3x5xf16>) -> memref<15xf16> {
  %result = memref.alloc() : memref<3x5xf16>
  %buffer = memref.alloc() : memref<3x5xf16>
  memref.copy %x, %buffer : memref<3x5xf16> to memref<3x5xf16>
  memref.copy %buffer, %result : memref<3x5xf16> to memref<3x5xf16>
  memref.dealloc %buffer : memref<3x5xf16>
  %flat = krnl.view %result : memref<3x5xf16> to memref<15xf16>
  return %flat : memref<15xf16>
}

// CHECK-LABEL: @size_from_shape_or_data
// CHECK: "krnl.getref"{{.*}} -> memref<?xf32>
// CHECK: memref.alloc(%{{.*}}) : memref<?xf64>
func.func @size_from_shape_or_data(%x: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %length = memref.dim %x, %c0 : memref<?xindex>
  %count = memref.load %x[%c0] : memref<?xindex>
  %a = memref.alloc(%length) : memref<?xf32>
  %b = memref.alloc(%count) : memref<?xf64>
  return
}

// CHECK-LABEL: @left_alone
// CHECK-NOT: krnl.getref
func.func @left_alone(%x: memref<4xf32>, %flag: i1) {
  %yielded = scf.if %flag -> memref<4xf32> {
    %a = memref.alloc() : memref<4xf32>
    scf.yield %a : memref<4xf32>
  } else {
    scf.yield %x : memref<4xf32>
  }
  %b = memref.alloc() : memref<4xf32>
  %selected = arith.select %flag, %b, %x : memref<4xf32>
  affine.parallel (%i) = (0) to (8) {
    %perThread = memref.alloc() : memref<4xf32>
    memref.copy %x, %perThread : memref<4xf32> to memref<4xf32>
  }
  %paged = memref.alloc() {alignment = 4096} : memref<4xf32>
  return
}

// CHECK-LABEL: @sized_by_data
// CHECK: memref.load %[[EARLY:[a-z_0-9]+]][%{{.+}}] : memref<?xf32>
// CHECK-NEXT: memref.dealloc %[[EARLY]]
func.func @sized_by_data(%sizes: memref<index>, %x: f32, %out: memref<f32>) {
  %zero = arith.constant 0 : index
  %size = memref.load %sizes[] : memref<index>
  %early = memref.alloc(%size) : memref<?xf32>
  memref.store %x, %early[%zero] : memref<?xf32>
  %y = memref.load %early[%zero] : memref<?xf32>
  memref.store %y, %out[] : memref<f32>
  memref.dealloc %early : memref<?xf32>
  return
}
