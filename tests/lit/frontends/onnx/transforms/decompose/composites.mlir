// RUN: stairwell-opt --onnx-decompose --canonicalize %s | FileCheck %s
// RUN: stairwell-opt --shape-inference %s | FileCheck %s --check-prefix=SHAPES

// CHECK-LABEL: @gemm
// CHECK: %[[B:.*]] = onnx.Transpose {{.*}}%arg1
// CHECK-NEXT: %[[PRODUCT:.*]] = onnx.MatMul {{.*}}%arg0, %[[B]]
// CHECK-NEXT: %[[SUM:.*]] = onnx.Add {{.*}}%[[PRODUCT]], %arg2
// CHECK-NEXT: return %[[SUM]] : tensor<?x5xf32>

// A composite has a shape before it is decomposed, and inferring it leaves nothing behind.
// SHAPES-LABEL: @gemm
// SHAPES-NEXT: onnx.Gemm {{.*}} -> tensor<?x5xf32>
// SHAPES-NEXT: return
func.func @gemm(%a: tensor<?x3xf32>, %b: tensor<5x3xf32>, %c: tensor<5xf32>) -> tensor<*xf32> {
  %0 = "onnx.Gemm"(%a, %b, %c) {transB = 1 : si64} : (tensor<?x3xf32>, tensor<5x3xf32>, tensor<5xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @layer_normalization_needs_no_reshape
// CHECK-NOT: onnx.Reshape
// CHECK: %[[MEAN:.*]] = onnx.ReduceMean {{.*}}%arg0
// CHECK: %[[DEVIATION:.*]] = onnx.Sub {{.*}}%arg0, %[[MEAN]]
// CHECK: onnx.Mul {{.*}}%[[DEVIATION]], %[[DEVIATION]]
// CHECK-NOT: onnx.Reshape
// CHECK: return {{.*}} : tensor<?x?x8xf32>
func.func @layer_normalization_needs_no_reshape(%x: tensor<?x?x8xf32>, %scale: tensor<8xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %0:3 = "onnx.LayerNormalization"(%x, %scale, %none) : (tensor<?x?x8xf32>, tensor<8xf32>, none) -> (tensor<*xf32>, none, none)
  return %0#0 : tensor<*xf32>
}

// CHECK-LABEL: @resize_skips_unscaled_axes
// CHECK: onnx.Gather {{.*}}%arg0, {{.*}}axis = 3
// CHECK-NOT: onnx.Gather
// CHECK: return {{.*}} : tensor<1x3x4x10xf32>
func.func @resize_skips_unscaled_axes(%x: tensor<1x3x4x5xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %scales = onnx.Constant dense<[1.0, 1.0, 1.0, 2.0]> : tensor<4xf32>
  %0 = "onnx.Resize"(%x, %none, %scales, %none) : (tensor<1x3x4x5xf32>, none, tensor<4xf32>, none) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @a_condition_on_sizes_outlives_its_op
// CHECK: onnx.Require {{.*}}blocksize does not divide the height
func.func @a_condition_on_sizes_outlives_its_op(%x: tensor<1x1x?x4xf32>) -> tensor<*xf32> {
  %0 = "onnx.SpaceToDepth"(%x) {blocksize = 2 : si64} : (tensor<1x1x?x4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @known_condition
// CHECK-NEXT: %[[TAKEN:.*]] = onnx.Neg {{.*}}%arg0
// CHECK-NEXT: return %[[TAKEN]]
func.func @known_condition(%x: tensor<2xf32>) -> tensor<*xf32> {
  %false = onnx.Constant dense<false> : tensor<i1>
  %0 = "onnx.If"(%false) ({
    onnx.Yield %x : tensor<2xf32>
  }, {
    %1 = "onnx.Neg"(%x) : (tensor<2xf32>) -> tensor<*xf32>
    onnx.Yield %1 : tensor<*xf32>
  }) : (tensor<i1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @sequence
// CHECK-NOT: !onnx.Seq
// CHECK: onnx.Gather {{.*}}%arg0
// CHECK-NEXT: return {{.*}} : tensor<3xf32>
func.func @sequence(%x: tensor<?x3xf32>, %i: tensor<i64>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %rows = "onnx.SplitToSequence"(%x, %none) {keepdims = 0 : si64} : (tensor<?x3xf32>, none) -> !onnx.Seq<tensor<*xf32>>
  %0 = "onnx.SequenceAt"(%rows, %i) : (!onnx.Seq<tensor<*xf32>>, tensor<i64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

!list = !onnx.Seq<tensor<*xf32>>

// The Loop joins what each iteration appends, and reads from what it has joined so far.
// CHECK-LABEL: @growing_sequence
// CHECK-NOT: Sequence
// CHECK: onnx.Loop {{.*}}joined = [0, 1]
// CHECK-NEXT: ^bb0({{.*}}, %[[SO_FAR:.*]]: tensor<?xf32>, %{{.*}}: tensor<?xi64>):
// CHECK: onnx.Slice {{.*}}%[[SO_FAR]],
// CHECK: onnx.Yield {{.*}} : tensor<i1>, tensor<3xf32>, tensor<2xi64>
// CHECK-NOT: Sequence
// CHECK: return {{.*}} : tensor<3xf32>
func.func @growing_sequence(%x: tensor<3xf32>, %n: tensor<i64>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %start = "onnx.SequenceConstruct"(%x) : (tensor<3xf32>) -> !list
  %built = "onnx.Loop"(%n, %none, %start) ({
  ^bb0(%i: tensor<i64>, %go: tensor<i1>, %before: !list):
    %old = "onnx.SequenceAt"(%before, %i) : (!list, tensor<i64>) -> tensor<*xf32>
    %new = "onnx.Exp"(%old) : (tensor<*xf32>) -> tensor<*xf32>
    %after = "onnx.SequenceInsert"(%before, %new, %none) : (!list, tensor<*xf32>, none) -> !list
    onnx.Yield %go, %after : tensor<i1>, !list
  }) : (tensor<i64>, none, !list) -> !list
  %0 = "onnx.SequenceAt"(%built, %n) : (!list, tensor<i64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
