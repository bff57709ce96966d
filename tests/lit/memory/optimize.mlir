// DEFINE: %{pool} = stairwell-opt %s --enable-memory-pool --bundle-memory-pools
// RUN: %{pool} --check-memory-pools | FileCheck %s --check-prefix=STACKED
// RUN: %{pool} --optimize-memory-pools=strategy=no-reuse | FileCheck %s --check-prefix=STACKED
// RUN: %{pool} --optimize-memory-pools --check-memory-pools -o %t
// RUN: FileCheck %s < %t
// RUN: stairwell-opt %t --enable-memory-pool --bundle-memory-pools --optimize-memory-pools | diff - %t
// RUN: %{pool} --optimize-memory-pools=poison --check-memory-pools | FileCheck %s --check-prefix=POISON
// RUN: not %{pool} --optimize-memory-pools=strategy=best 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// UNKNOWN: 'best' is not a strategy

!row = memref<25xf32>
func.func private @step(!row, !row)

// STACKED-LABEL: @chain
// STACKED: memref.alloc() {{.*}}alignment = 64{{.*}} : memref<384xi8>
// CHECK-LABEL: @chain
// CHECK: memref.alloc() {{.*}}krnl.strategy = "search"{{.*}} : memref<256xi8>
// CHECK-NOT: memref.alloc
// POISON-LABEL: @chain
// POISON: %[[A:.*]] = "krnl.getref"
// POISON: memref.store %{{.*}}, %[[A]]
// POISON: call @step(%arg0, %[[A]])
// POISON: call @step(%[[A]],
// POISON: %[[NAN:.*]] = arith.constant 0x7FC00000 : f32
// POISON: memref.store %[[NAN]], %[[A]]
func.func @chain(%x: !row) {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  %c = memref.alloc() : !row
  call @step(%x, %a) : (!row, !row) -> ()
  call @step(%a, %b) : (!row, !row) -> ()
  call @step(%b, %c) : (!row, !row) -> ()
  call @step(%c, %x) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: @view_outlives_its_source
// CHECK: memref<256xi8>
func.func @view_outlives_its_source(%x: !row, %y: memref<5x5xf32>) {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  call @step(%x, %a) : (!row, !row) -> ()
  %square = krnl.view %a : !row to memref<5x5xf32>
  call @step(%x, %b) : (!row, !row) -> ()
  memref.copy %square, %y : memref<5x5xf32> to memref<5x5xf32>
  return
}

// The next iteration reads %outer after %a and %b are written, but those two can share.
// CHECK-LABEL: @loop
// CHECK: memref<256xi8>
func.func @loop(%x: !row) {
  %outer = memref.alloc() : !row
  call @step(%x, %outer) : (!row, !row) -> ()
  affine.for %i = 0 to 3 {
    func.call @step(%outer, %x) : (!row, !row) -> ()
    %a = memref.alloc() : !row
    %b = memref.alloc() : !row
    func.call @step(%x, %a) : (!row, !row) -> ()
    func.call @step(%x, %b) : (!row, !row) -> ()
  }
  return
}

// CHECK-LABEL: @branches_share
// CHECK: memref<128xi8>
func.func @branches_share(%x: !row, %flag: i1) {
  scf.if %flag {
    %a = memref.alloc() : !row
    func.call @step(%x, %a) : (!row, !row) -> ()
  } else {
    %b = memref.alloc() : !row
    func.call @step(%x, %b) : (!row, !row) -> ()
  }
  return
}
