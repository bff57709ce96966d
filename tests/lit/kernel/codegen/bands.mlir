// RUN: stairwell-opt %s --convert-onnx-to-krnl --canonicalize --cse | FileCheck %s
// RUN: stairwell-opt %s --one-shot-bufferize=bufferize-function-boundaries --canonicalize --cse | FileCheck %s

// The first kernel is a row ahead, so there is a round before 0, and two rows wait between rounds.
// CHECK-LABEL: func @saved_halo
// CHECK-NOT: memref<32x16xf32>
// CHECK: %[[HALO:.+]] = memref.alloc() : memref<2x16xf32>
// CHECK: scf.for %{{.*}} = %c-1 to %c4
// CHECK: %[[WINDOW:.+]] = memref.alloc() : memref<10x16xf32>
// CHECK: krnl.label = "Halo"
// CHECK: memref.store %{{.*}}, %[[WINDOW]]
// CHECK: krnl.label = "Halo"
// CHECK: memref.load %[[WINDOW]]
// CHECK: krnl.bands = 8
func.func @saved_halo(%x: tensor<16xf32>) -> tensor<32x8xf32> {
  %y = kernel.bands of 8 along 0 -> tensor<32x8xf32> {
    %wide = kernel.formula "Spread" (%i < 32, %j < 16) -> tensor<32x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
      %v = kernel.read %x[%j] : tensor<16xf32>
      kernel.yield %v : f32
    }
    %sums = kernel.formula "Sum" (%i < 32, %j < 8, %k < 3) -> tensor<32x8xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1], [2]]> {
      %is = kernel.inside [%i + %k - 1] of [32]
      %v = kernel.read %wide[%i + %k - 1, %j * 2] : tensor<32x16xf32>
      %s = kernel.fold addf %v over(%k) where %is : f32
      kernel.yield %s : f32
    }
    kernel.keep %sums : tensor<32x8xf32>
  }
  return %y : tensor<32x8xf32>
}

// A halo as large as the band stays in its window, which slides. The step of 2 doubles the rows.
// CHECK-LABEL: func @sliding_window
// CHECK: memref.alloc() : memref<5x16xf32>
// CHECK: scf.for
// CHECK-NOT: memref.alloc
// CHECK: krnl.label = "Halo"
// CHECK-NOT: "Halo"
// CHECK: krnl.bands = 1
func.func @sliding_window(%x: tensor<16xf32>) -> tensor<14x16xf32> {
  %y = kernel.bands of 1 along 0 -> tensor<14x16xf32> {
    %wide = kernel.formula "Spread" (%i < 32, %j < 16) -> tensor<32x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
      %v = kernel.read %x[%j] : tensor<16xf32>
      kernel.yield %v : f32
    }
    %sums = kernel.formula "Sum" (%i < 14, %j < 16, %k < 5) -> tensor<14x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1], [2]]> {
      %v = kernel.read %wide[%i * 2 + %k, %j] : tensor<32x16xf32>
      %s = kernel.fold addf %v over(%k) : f32
      kernel.yield %s : f32
    }
    kernel.keep %sums : tensor<14x16xf32>
  }
  return %y : tensor<14x16xf32>
}

// Two rows of the reader take one of the window.
// CHECK-LABEL: func @upsampling
// CHECK: scf.for
// CHECK: memref.alloc() : memref<4x16xf32>
// CHECK: krnl.bands = 8
func.func @upsampling(%x: tensor<16xf32>) -> tensor<64x8xf32> {
  %y = kernel.bands of 8 along 0 -> tensor<64x8xf32> {
    %low = kernel.formula "Spread" (%i < 32, %j < 16) -> tensor<32x16xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
      %v = kernel.read %x[%j] : tensor<16xf32>
      kernel.yield %v : f32
    }
    %high = kernel.formula "Repeat" (%i < 64, %j < 8) -> tensor<64x8xf32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
      %v = kernel.read %low[%i floordiv 2, %j * 2] : tensor<32x16xf32>
      kernel.yield %v : f32
    }
    kernel.keep %high : tensor<64x8xf32>
  }
  return %y : tensor<64x8xf32>
}
