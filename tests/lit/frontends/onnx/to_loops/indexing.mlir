// RUN: stairwell-opt --convert-onnx-to-krnl %s | FileCheck %s

// CHECK-LABEL: @gather_checks_every_index_first
// CHECK: %[[VALID:.*]] = krnl.iterate
// CHECK: krnl.require %[[VALID]], "GatherND node 'pick': an index is out of range for the sizes [4, 5]"
// CHECK: krnl.iterate
// CHECK: memref.load %arg0
func.func @gather_checks_every_index_first(%x: tensor<4x5x6xf32>, %i: tensor<3x2xi64>) -> tensor<3x6xf32> {
  %0 = "onnx.GatherND"(%x, %i) : (tensor<4x5x6xf32>, tensor<3x2xi64>) -> tensor<3x6xf32> loc("pick")
  return %0 : tensor<3x6xf32>
}

// CHECK-LABEL: @scatter_updates_a_copy
// CHECK: krnl.require
// CHECK: "krnl.memcpy"(%[[COPY:[^,]*]], %arg0,
// CHECK: arith.addf
// CHECK: memref.store %{{.*}}, %[[COPY]]
func.func @scatter_updates_a_copy(%x: tensor<4xf32>, %i: tensor<3xi32>, %u: tensor<3xf32>) -> tensor<4xf32> {
  %0 = "onnx.ScatterElements"(%x, %i, %u) {reduction = "add"} : (tensor<4xf32>, tensor<3xi32>, tensor<3xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @running_sum_stays_in_f32
// CHECK: krnl.iterate{{.*}}iter_args{{.*}}f32
// CHECK: arith.addf {{.*}} : f32
func.func @running_sum_stays_in_f32(%x: tensor<9xf16>) -> tensor<9xf16> {
  %axis = onnx.Constant dense<0> : tensor<i64>
  %0 = "onnx.CumSum"(%x, %axis) : (tensor<9xf16>, tensor<i64>) -> tensor<9xf16>
  return %0 : tensor<9xf16>
}

// CHECK-LABEL: @blocks_without_padding_need_no_branch
// CHECK-NOT: scf.if
// CHECK: arith.addf
func.func @blocks_without_padding_need_no_branch(%x: tensor<1x2x3xf32>) -> tensor<1x1x4xf32> {
  %image = onnx.Constant dense<4> : tensor<1xi64>
  %block = onnx.Constant dense<2> : tensor<1xi64>
  %0 = "onnx.Col2Im"(%x, %image, %block) : (tensor<1x2x3xf32>, tensor<1xi64>, tensor<1xi64>) -> tensor<1x1x4xf32>
  return %0 : tensor<1x1x4xf32>
}

// CHECK-LABEL: @non_zero_counts_before_it_allocates
// CHECK: %[[COUNT:.*]] = scf.for
// CHECK: %[[SIZE:.*]] = arith.index_cast %[[COUNT]]
// CHECK: memref.alloc(%[[SIZE]]) : memref<2x?xi64>
func.func @non_zero_counts_before_it_allocates(%x: tensor<3x4xf32>) -> tensor<*xi64> {
  %0 = "onnx.NonZero"(%x) : (tensor<3x4xf32>) -> tensor<*xi64>
  return %0 : tensor<*xi64>
}

// CHECK-LABEL: @top_k_keeps_one_short_list_for_all_rows
// CHECK: %[[KEYS:.*]] = memref.alloc() : memref<1x3xi32>
// CHECK: memref.alloc() : memref<1x3xi64>
// CHECK: scf.for
// CHECK: scf.while
// CHECK: memref.dealloc %[[KEYS]]
func.func @top_k_keeps_one_short_list_for_all_rows(%x: tensor<3x9xf32>) -> tensor<3x2xf32> {
  %k = onnx.Constant dense<2> : tensor<1xi64>
  %0:2 = "onnx.TopK"(%x, %k) : (tensor<3x9xf32>, tensor<1xi64>) -> (tensor<3x2xf32>, none)
  return %0#0 : tensor<3x2xf32>
}

// CHECK-LABEL: @suppression_allocates_what_it_chose
// CHECK: scf.while
// CHECK: arith.divf
// CHECK: memref.alloc(%{{[0-9]+}}) : memref<?x3xi64>
func.func @suppression_allocates_what_it_chose(%boxes: tensor<1x6x4xf32>, %scores: tensor<1x2x6xf32>) -> tensor<*xi64> {
  %none = "onnx.NoValue"() {value} : () -> none
  %most = onnx.Constant dense<3> : tensor<i64>
  %0 = "onnx.NonMaxSuppression"(%boxes, %scores, %most, %none, %none) : (tensor<1x6x4xf32>, tensor<1x2x6xf32>, tensor<i64>, none, none) -> tensor<*xi64>
  return %0 : tensor<*xi64>
}

// CHECK-LABEL: @bit_cast
// CHECK: arith.bitcast %{{.*}} : f32 to i32
func.func @bit_cast(%x: tensor<3xf32>) -> tensor<3xui32> {
  %0 = "onnx.BitCast"(%x) {to = ui32} : (tensor<3xf32>) -> tensor<3xui32>
  return %0 : tensor<3xui32>
}
