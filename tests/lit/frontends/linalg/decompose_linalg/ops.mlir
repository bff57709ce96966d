// RUN: stairwell-opt %s --split-input-file --verify-diagnostics --decompose-linalg \
// RUN:   | FileCheck %s --implicit-check-not=linalg.softmax --implicit-check-not=linalg.pack

// CHECK-LABEL: @on_buffers
// CHECK: bufferization.to_tensor %arg0
// CHECK: arith.maxnumf
// CHECK: math.exp
// CHECK: arith.divf
// CHECK: bufferization.materialize_in_destination %{{.*}} in writable %arg1
func.func @on_buffers(%x: memref<?x3xf32>, %y: memref<?x3xf32>) {
  linalg.softmax dimension(1) ins(%x : memref<?x3xf32>) outs(%y : memref<?x3xf32>)
  return
}

// CHECK-LABEL: @tiles
// CHECK: tensor.expand_shape {{.*}} into tensor<2x4x6xf32>
// CHECK: linalg.transpose {{.*}} permutation = [0, 2, 1]
func.func @tiles(%x: tensor<8x6xf32>, %into: tensor<2x6x4xf32>) -> tensor<2x6x4xf32> {
  %y = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %into
    : tensor<8x6xf32> -> tensor<2x6x4xf32>
  return %y : tensor<2x6x4xf32>
}

// -----

func.func @dynamic_tiles(%x: tensor<?x?xf32>, %into: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  // expected-error @below {{'linalg.unpack' has no lowering to buffers}}
  %y = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [%n] into %into
    : tensor<?x?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}
