// RUN: stairwell-opt %s --enable-memory-pool --optimize-memory-pools --check-memory-pools | FileCheck %s

!square = memref<4x4xf32>
func.func private @touch(!square)
func.func private @kernel(!square {krnl.access = "read"}, !square {krnl.access = "read"},
                          !square {krnl.access = "write", krnl.in_place = array<i64: 0>})

// CHECK-LABEL: @kernel_takes_dead_input
// CHECK: %[[A:.*]] = "krnl.getref"{{.*}}memref<64xi8>
// CHECK: %[[B:.*]] = krnl.view %[[A]] {krnl.takes_over}
// CHECK: call @kernel(%[[A]], %arg0, %[[B]])
func.func @kernel_takes_dead_input(%x: !square) {
  %a = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  %b = memref.alloc() : !square
  call @kernel(%a, %x, %b) : (!square, !square, !square) -> ()
  call @touch(%b) : (!square) -> ()
  return
}

// CHECK-LABEL: @input_is_needed_later
// CHECK-NOT: krnl.view
func.func @input_is_needed_later(%x: !square) {
  %a = memref.alloc() : !square
  %b = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  call @kernel(%a, %x, %b) : (!square, !square, !square) -> ()
  call @touch(%b) : (!square) -> ()
  call @touch(%a) : (!square) -> ()
  return
}

// CHECK-LABEL: @input_is_also_another_argument
// CHECK-NOT: krnl.view
func.func @input_is_also_another_argument() {
  %a = memref.alloc() : !square
  %b = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  call @kernel(%a, %a, %b) : (!square, !square, !square) -> ()
  call @touch(%b) : (!square) -> ()
  return
}

// CHECK-LABEL: @input_is_needed_by_next_iteration
// CHECK-NOT: krnl.view
func.func @input_is_needed_by_next_iteration(%x: !square) {
  %a = memref.alloc() : !square
  %b = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  affine.for %i = 0 to 2 {
    func.call @kernel(%a, %x, %b) : (!square, !square, !square) -> ()
  }
  call @touch(%b) : (!square) -> ()
  return
}

// CHECK-LABEL: @elementwise_nest
// CHECK: krnl.takes_over
func.func @elementwise_nest() {
  %b = memref.alloc() : !square
  %a = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  %l:2 = krnl.define_loops 2
  krnl.iterate(%l#0, %l#1) with (%l#0 -> %i = 0 to 4, %l#1 -> %j = 0 to 4) {
    %v = affine.load %a[symbol(%i), symbol(%j)] : !square
    affine.store %v, %b[symbol(%i), symbol(%j)] : !square
  }
  call @touch(%b) : (!square) -> ()
  return
}

// CHECK-LABEL: @transposing_nest
// CHECK-NOT: krnl.view
func.func @transposing_nest() {
  %a = memref.alloc() : !square
  %b = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  %l:2 = krnl.define_loops 2
  krnl.iterate(%l#0, %l#1) with (%l#0 -> %i = 0 to 4, %l#1 -> %j = 0 to 4) {
    %v = affine.load %a[symbol(%j), symbol(%i)] : !square
    affine.store %v, %b[symbol(%i), symbol(%j)] : !square
  }
  call @touch(%b) : (!square) -> ()
  return
}

// CHECK-LABEL: @nest_visits_an_element_twice
// CHECK-NOT: krnl.view
func.func @nest_visits_an_element_twice() {
  %a = memref.alloc() : !square
  %b = memref.alloc() : !square
  call @touch(%a) : (!square) -> ()
  %l:2 = krnl.define_loops 2
  krnl.iterate(%l#0, %l#1) with (%l#0 -> %i = 0 to 4, %l#1 -> %j = 0 to 2) {
    %v = affine.load %a[symbol(%i), 0] : !square
    %w = arith.addf %v, %v : f32
    affine.store %w, %b[symbol(%i), 0] : !square
  }
  call @touch(%b) : (!square) -> ()
  return
}
