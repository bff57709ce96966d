// RUN: stairwell-opt %s --shape-inference --onnx-split-reductions --onnx-channels-last --onnx-fuse --choose-schedules --onnx-pack-weights --convert-onnx-to-krnl --canonicalize --mlir-elide-resource-strings-if-larger=1 | FileCheck %s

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
// CHECK: math.absf
// CHECK: krnl.label = "WinogradNorms"
// CHECK: krnl.label = "WinogradNorms"
// CHECK: krnl.label = "WinogradInput"
// CHECK: krnl.contract
// CHECK-COUNT-2: math.sqrt
// CHECK: scf.for
// CHECK: krnl.label = "WinogradOutput"
func.func @winograd(%x: tensor<1x64x28x28xf32>) -> tensor<*xf32> {
  %w = onnx.Constant dense<0.5> : tensor<64x64x3x3xf32>
  %none = "onnx.NoValue"() {value} : () -> none
  %y = "onnx.Conv"(%x, %w, %none) {pads = [1, 1, 1, 1]} : (tensor<1x64x28x28xf32>, tensor<64x64x3x3xf32>, none) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// The loops are the schedule's, though the cost model would choose others.
// CHECK-LABEL: func @obeys
// CHECK: krnl.vectorize {{.*}} 2
// CHECK: krnl.iterate({{.*}} = 0 to 40, {{.*}} = 0 to 20)
func.func @obeys(%x: tensor<20x40xf32>) -> tensor<20x40xf32> {
  %y = kernel.formula "Neg" (%i < 20, %j < 40) -> tensor<20x40xf32>[%i, %j]
      schedule<algorithm = loops, loops = [[1], [0]], vector = 0, lanes = [2]> {
    %element = kernel.read %x[%i, %j] : tensor<20x40xf32>
    %negated = arith.negf %element : f32
    kernel.yield %negated : f32
  }
  return %y : tensor<20x40xf32>
}
