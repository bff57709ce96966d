// RUN: stairwell-opt %s --split-input-file --band-kernels=budget=0 > %t
// RUN: FileCheck %s < %t
// RUN: stairwell-opt %t --split-input-file --convert-onnx-to-krnl --canonicalize --cse | FileCheck %s --check-prefix=LOOPS
// RUN: stairwell-opt %s --split-input-file --band-kernels=budget=1000000 | FileCheck %s --check-prefix=ROOMY
// RUN: not stairwell-opt %t --split-input-file --one-shot-bufferize=bufferize-function-boundaries 2>&1 | FileCheck %s --check-prefix=UPSTREAM

// Only the part that nothing else reads stays in place.
// CHECK: kernel.bands of 1 along 0
// CHECK-NEXT: kernel.formula "First"
// CHECK: kernel.assemble {{.*}} at [1] in_place [1]
// CHECK: kernel.formula "Sum"
// CHECK: kernel.keep

// LOOPS-LABEL: func @join
// LOOPS-NOT: memref<64x{{[0-9]}}
// LOOPS: memref.alloc() : memref<64xf32>
// LOOPS: scf.for
// LOOPS: %[[FIRST:.+]] = memref.alloc() : memref<1x16xf32>
// LOOPS: krnl.label = "First"
// LOOPS: %[[JOINED:.+]] = memref.alloc() : memref<1x32xf32>
// LOOPS-NOT: memref.alloc
// LOOPS: memref.store %{{.*}}, %[[JOINED]]
// LOOPS: krnl.label = "Second"
// LOOPS: %[[COPIED:.+]] = memref.load %[[FIRST]]
// LOOPS: memref.store %[[COPIED]], %[[JOINED]]
// LOOPS: krnl.label = "Concat"
// LOOPS-NOT: "Concat"
// LOOPS: krnl.bands = 1

// ROOMY-NOT: kernel.bands
// ROOMY: kernel.assemble {{.*}} in_place [1]
// ROOMY: kernel.assemble {{.*}} in_place [0, 1]

// UPSTREAM: can hold a kernel.assemble only among onnx ops
func.func @join(%x: tensor<16xf32>) -> tensor<64xf32> {
  %a = kernel.formula "First" (%i < 64, %j < 16) -> tensor<64x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %x[%j] : tensor<16xf32>
    kernel.yield %v : f32
  }
  %b = kernel.formula "Second" (%i < 64, %j < 16) -> tensor<64x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %a[%i, 15 - %j] : tensor<64x16xf32>
    kernel.yield %v : f32
  }
  %ab = kernel.assemble %a, %b at [1] in_place [1] : tensor<64x16xf32>, tensor<64x16xf32> -> tensor<64x32xf32>
  %y = kernel.formula "Sum" (%i < 64, %k < 32) -> tensor<64xf32>[%i] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %ab[%i, %k] : tensor<64x32xf32>
    %s = kernel.fold addf %v over(%k) : f32
    kernel.yield %s : f32
  }
  return %y : tensor<64xf32>
}

// -----

// The whole buffer would be alive beside the large tensor, which no bands can pass.
// CHECK-LABEL: func @early_part
// CHECK: kernel.assemble {{.*}} in_place []
// LOOPS-LABEL: func @early_part
func.func @early_part(%x: tensor<16xf32>) -> tensor<64xf32> {
  %a = kernel.formula "Early" (%i < 16) -> tensor<16xf32>[%i] schedule<algorithm = loops, loops = [[0]]> {
    %v = kernel.read %x[%i] : tensor<16xf32>
    kernel.yield %v : f32
  }
  %large = kernel.formula "Large" (%i < 16, %j < 16) -> tensor<16x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %a[%j] : tensor<16xf32>
    kernel.yield %v : f32
  }
  %sums = kernel.formula "Sum" (%j < 16, %k < 16) -> tensor<16xf32>[%j] {
    %v = kernel.read %large[%k, %j] : tensor<16x16xf32>
    %s = kernel.fold addf %v over(%k) : f32
    kernel.yield %s : f32
  }
  %b = kernel.formula "Late" (%i < 48) -> tensor<48xf32>[%i] schedule<algorithm = loops, loops = [[0]]> {
    %v = kernel.read %sums[%i floordiv 3] : tensor<16xf32>
    kernel.yield %v : f32
  }
  %ab = kernel.assemble %a, %b at [0] in_place [0, 1] : tensor<16xf32>, tensor<48xf32> -> tensor<64xf32>
  %y = kernel.formula "Reverse" (%i < 64) -> tensor<64xf32>[%i] {
    %v = kernel.read %ab[63 - %i] : tensor<64xf32>
    kernel.yield %v : f32
  }
  return %y : tensor<64xf32>
}

// -----

// CHECK-LABEL: func @joins_alone
// CHECK-NOT: kernel.bands
func.func @joins_alone(%x: tensor<64x16xf32>) -> tensor<64x48xf32> {
  %two = kernel.assemble %x, %x at [1] in_place [] : tensor<64x16xf32>, tensor<64x16xf32> -> tensor<64x32xf32>
  %three = kernel.assemble %two, %x at [1] in_place [] : tensor<64x32xf32>, tensor<64x16xf32> -> tensor<64x48xf32>
  return %three : tensor<64x48xf32>
}
