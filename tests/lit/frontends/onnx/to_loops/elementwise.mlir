// RUN: stairwell-opt --lower-frontend %s | FileCheck %s

// CHECK-LABEL: @one_nest_for_each_op
// CHECK: %[[ROWS:.*]] = memref.dim %arg0
// CHECK: %[[RESULT:.*]] = memref.alloc(%[[ROWS]]) : memref<?x7xf32>
// CHECK: krnl.iterate({{.*}} -> %[[I:.*]] = 0 to %[[ROWS]], {{.*}} -> %[[J:.*]] = 0 to 7)
// CHECK-NEXT: %[[A:.*]] = affine.load %arg0[%[[I]], %[[J]]]
// CHECK-NEXT: %[[B:.*]] = affine.load %arg1[0, %[[J]]]
// CHECK-NEXT: %[[LARGER:.*]] = arith.maximumf %[[A]], %[[B]]
// CHECK-NEXT: affine.store %[[LARGER]], %[[RESULT]][%[[I]], %[[J]]]
// CHECK: return %[[RESULT]]
func.func @one_nest_for_each_op(%a: tensor<?x7xf32>, %b: tensor<1x7xf32>) -> tensor<*xf32> {
  %0 = "onnx.Max"(%a, %b) : (tensor<?x7xf32>, tensor<1x7xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @either_side_may_be_one
// CHECK: krnl.require %{{.*}}, "Sub node 'difference': the shapes [arg0.shape[0]] and [arg1.shape[0]] do not broadcast"
// CHECK: krnl.iterate({{.*}} -> %[[I:.*]] = 0 to
// CHECK: %[[LEFT:.*]] = arith.select %{{.*}}, %c0, %[[I]]
// CHECK: memref.load %arg0[%[[LEFT]]]
// CHECK: %[[RIGHT:.*]] = arith.select %{{.*}}, %c0, %[[I]]
// CHECK: memref.load %arg1[%[[RIGHT]]]
func.func @either_side_may_be_one(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<*xf32> {
  %0 = "onnx.Sub"(%a, %b) : (tensor<?xf32>, tensor<?xf32>) -> tensor<*xf32> loc("difference")
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @named_sizes_are_checked_once
// CHECK: krnl.require %{{.*}}, "axis 0 of input 'b' is the size 'n', which is given two different values"
// CHECK-NOT: {{krnl.require|arith.select}}
// CHECK: arith.xori %{{.*}} : i32
func.func @named_sizes_are_checked_once(%a: tensor<?xi32> {onnx.dim_params = "0:n"},
                                        %b: tensor<?xi32> {onnx.name = "b", onnx.dim_params = "0:n"}) -> tensor<*xi32> {
  %0 = "onnx.Xor"(%a, %b) : (tensor<?xi32>, tensor<?xi32>) -> tensor<*xi32>
  return %0 : tensor<*xi32>
}

// CHECK-LABEL: @half_precision
// CHECK: arith.extf %{{.*}} : f16 to f32
// CHECK: math.log1p %{{.*}} : f32
// CHECK: arith.truncf %{{.*}} : f32 to f16
func.func @half_precision(%x: tensor<4xf16>) -> tensor<*xf16> {
  %0 = "onnx.Softplus"(%x) : (tensor<4xf16>) -> tensor<*xf16>
  return %0 : tensor<*xf16>
}

// CHECK-LABEL: @unsigned_division
// CHECK-SAME: (%arg0: memref<4xi8> {krnl.unsigned}) -> (memref<4xi8> {krnl.unsigned})
// CHECK: %[[SAFE:.*]] = arith.select
// CHECK-NEXT: arith.divui %{{.*}}, %[[SAFE]]
func.func @unsigned_division(%x: tensor<4xui8>) -> tensor<*xui8> {
  %0 = "onnx.Div"(%x, %x) : (tensor<4xui8>, tensor<4xui8>) -> tensor<*xui8>
  return %0 : tensor<*xui8>
}

// A slice of a table of positions must be as long as the sequence, and so never stretches.
// CHECK-LABEL: @position_table
// CHECK: krnl.require %{{.*}}, "Add node: the shapes [length, 8] and [min(length, 512), 8] do not broadcast"
// CHECK-NOT: {{krnl.require|arith.select|memref.load|xi64>}}
// CHECK: return
func.func @position_table(%x: tensor<?x8xf32> {onnx.dim_params = "0:length"}, %table: tensor<512x8xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %zero = onnx.Constant dense<0> : tensor<1xi64>
  %length = "onnx.Shape"(%x) {end = 1 : si64} : (tensor<?x8xf32>) -> tensor<*xi64>
  %0 = "onnx.Slice"(%table, %zero, %length, %none, %none) : (tensor<512x8xf32>, tensor<1xi64>, tensor<*xi64>, none, none) -> tensor<*xf32>
  %1 = "onnx.Add"(%x, %0) : (tensor<?x8xf32>, tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Add"(%1, %x) : (tensor<*xf32>, tensor<?x8xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}
