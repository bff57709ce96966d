// RUN: stairwell-opt %s --split-input-file --verify-diagnostics --shape-inference --onnx-split-reductions --onnx-channels-last --onnx-pack-weights --onnx-fuse --convert-onnx-to-krnl --canonicalize --mlir-elide-resource-strings-if-larger=1 | FileCheck %s

// CHECK-LABEL: func @axes_merge
// CHECK: krnl.iterate({{.*}} = 0 to 6, {{.*}} = 0 to 20)
// CHECK: arith.addf
// CHECK-NEXT: math.tanh
func.func @axes_merge(%x: tensor<2x3x4x5xf32>, %bias: tensor<4x5xf32>) -> tensor<*xf32> {
  %0 = "onnx.Add"(%x, %bias) : (tensor<2x3x4x5xf32>, tensor<4x5xf32>) -> tensor<*xf32>
  %1 = "onnx.Tanh"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @exponentials_are_computed_once
// CHECK: math.exp
// CHECK-NOT: math.exp
// CHECK: arith.divf
func.func @exponentials_are_computed_once(%x: tensor<6x8xf32>) -> tensor<*xf32> {
  %y = "onnx.Softmax"(%x) : (tensor<6x8xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @product_reads_through_a_transpose
// CHECK: krnl.contract %arg0, {{.*}} rows(%c6) columns(%c8) depth(%c4)
// CHECK-NEXT: ^bb0({{.*}}: index, {{.*}}: index, %[[SUM:.+]]: f32)
// CHECK-NEXT: math.tanh %[[SUM]]
// CHECK-NEXT: memref.store
func.func @product_reads_through_a_transpose(%a: tensor<4x6xf32>, %b: tensor<4x8xf32>) -> tensor<*xf32> {
  %0 = "onnx.Transpose"(%a) : (tensor<4x6xf32>) -> tensor<*xf32>
  %1 = "onnx.MatMul"(%0, %b) : (tensor<*xf32>, tensor<4x8xf32>) -> tensor<*xf32>
  %2 = "onnx.Tanh"(%1) : (tensor<*xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: func @transpose_in_registers
// CHECK: vector.load %arg0
// CHECK: vector.shuffle
// CHECK: vector.store
func.func @transpose_in_registers(%x: tensor<20x40xf32>) -> tensor<*xf32> {
  %y = "onnx.Transpose"(%x) : (tensor<20x40xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @pool_skips_its_padding
// CHECK: %[[END:.+]] = arith.minsi
// CHECK: krnl.iterate({{.*}} = 0 to %[[END]]) iter_args
// CHECK: arith.maximumf
func.func @pool_skips_its_padding(%x: tensor<1x9x8xf32>) -> tensor<*xf32> {
  %y = "onnx.ChannelsLastMaxPool"(%x) {kernel_shape = [3], pads = [0, 1]} : (tensor<1x9x8xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: func @winograd
// CHECK-COUNT-16: memref.load %arg0
// CHECK-COUNT-16: memref.store
// CHECK: krnl.label = "WinogradInput"
// CHECK-COUNT-16: memref.load
// CHECK-COUNT-4: memref.store
// CHECK: krnl.label = "WinogradOutput"
func.func @winograd(%x: tensor<1x6x6x8xf32>) -> tensor<*xf32> {
  %size = onnx.Constant dense<4> : tensor<2xi64>
  %0 = "onnx.WinogradInput"(%x) {tile = 2 : si64, pads = [0, 0, 0, 0]} : (tensor<1x6x6x8xf32>) -> tensor<*xf32>
  %1 = "onnx.WinogradOutput"(%0, %size) {tile = 2 : si64} : (tensor<*xf32>, tensor<2xi64>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @guarded_winograd
// CHECK: math.absf
// CHECK: krnl.label = "WinogradNorms"
// CHECK-COUNT-9: memref.load
// CHECK: krnl.label = "WinogradNorms"
// CHECK-COUNT-2: math.sqrt
// CHECK-COUNT-4: memref.store
// CHECK: scf.for
// CHECK: memref.load %arg2
// CHECK: memref.store
// CHECK: krnl.label = "WinogradOutput"
func.func @guarded_winograd(%tiles: tensor<16x1x2x2x8xf32>, %x: tensor<1x4x4x8xf32>, %w: tensor<9x8x8xf32>,
                            %scales: tensor<8xf32>, %table: tensor<27x8xf32>) -> tensor<*xf32> {
  %size = onnx.Constant dense<4> : tensor<2xi64>
  %norms = "onnx.WinogradNorms"(%x, %scales) {tile = 2 : si64, pads = [1, 1, 1, 1]} : (tensor<1x4x4x8xf32>, tensor<8xf32>) -> tensor<*xf32>
  %y = "onnx.WinogradOutput"(%tiles, %size, %x, %w, %norms, %table) {tile = 2 : si64, pads = [1, 1, 1, 1]}
      : (tensor<16x1x2x2x8xf32>, tensor<2xi64>, tensor<1x4x4x8xf32>, tensor<9x8x8xf32>, tensor<*xf32>, tensor<27x8xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @edited_group(%x: tensor<6x8xf32>) -> tensor<6x8xf32> {
  // expected-error @below {{holds ops that cannot be one kernel}}
  %y = "onnx.Fused"() ({
    %0 = "onnx.Softmax"(%x) : (tensor<6x8xf32>) -> tensor<6x8xf32>
    onnx.Yield %0 : tensor<6x8xf32>
  }) : () -> tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}
