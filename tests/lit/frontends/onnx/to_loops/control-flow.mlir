// RUN: stairwell-opt --convert-onnx-to-krnl %s | FileCheck %s

// CHECK-LABEL: @branches_of_one_shape_fill_a_buffer_outside
// CHECK: %[[RESULT:.*]] = memref.alloc() : memref<2xf32>
// CHECK: scf.if %{{.*}} {
// CHECK: "krnl.memcpy"(%[[RESULT]],
// CHECK: } else {
// CHECK: "krnl.memcpy"(%[[RESULT]],
// CHECK: return %[[RESULT]]
func.func @branches_of_one_shape_fill_a_buffer_outside(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<*xf32> {
  %0 = "onnx.If"(%c) ({
    onnx.Yield %x : tensor<2xf32>
  }, {
    onnx.Yield %y : tensor<2xf32>
  }) : (tensor<i1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @branches_of_two_shapes_hand_their_buffer_on
// CHECK: %[[RESULT:.*]] = scf.if %{{.*}} -> (memref<?xf32>)
// CHECK: return %[[RESULT]]
func.func @branches_of_two_shapes_hand_their_buffer_on(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<*xf32> {
  %0 = "onnx.If"(%c) ({
    onnx.Yield %x : tensor<2xf32>
  }, {
    onnx.Yield %y : tensor<3xf32>
  }) : (tensor<i1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// Only the value that grows is part of the loop's state.
// CHECK-LABEL: @counted_loop
// CHECK-SAME: -> (memref<?xf32>, memref<4x2xf32>)
// CHECK: scf.while {{.*}} -> (i64, i1, memref<?xf32>)
func.func @counted_loop(%x: tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %none = "onnx.NoValue"() {value} : () -> none
  %four = onnx.Constant dense<4> : tensor<i64>
  %0:2 = "onnx.Loop"(%four, %none, %x) ({
  ^bb0(%i: tensor<i64>, %go: tensor<i1>, %seen: tensor<*xf32>):
    %more = "onnx.Concat"(%seen, %x) {axis = 0 : si64} : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
    onnx.Yield %go, %more, %x : tensor<i1>, tensor<*xf32>, tensor<2xf32>
  }) : (tensor<i64>, none, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return %0#0, %0#1 : tensor<*xf32>, tensor<*xf32>
}

// The body sees the front of a vector, which doubles when it is full.
// CHECK-LABEL: @joined_carried_value
// CHECK: scf.while
// CHECK: ^bb0({{.*}}, %[[VECTOR:.*]]: memref<?xf32>, %[[USED:.*]]: i64):
// CHECK: %[[COUNT:.*]] = arith.index_cast %[[USED]]
// CHECK: krnl.view %[[VECTOR]](%[[COUNT]])
// CHECK: scf.if {{.*}} -> (memref<?xf32>)
func.func @joined_carried_value(%x: tensor<2xf32>, %n: tensor<i64>) -> tensor<?xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %0 = "onnx.Loop"(%n, %none, %x) <{joined = [0]}> ({
  ^bb0(%i: tensor<i64>, %go: tensor<i1>, %all: tensor<?xf32>):
    %more = "onnx.Neg"(%all) : (tensor<?xf32>) -> tensor<?xf32>
    onnx.Yield %go, %more : tensor<i1>, tensor<?xf32>
  }) : (tensor<i64>, none, tensor<2xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @run_seed
// CHECK: %[[SEED:.*]] = call @stairwellRunSeed() : () -> i64
// CHECK: memref.store %[[SEED]]
// CHECK: func.func private @stairwellRunSeed() -> i64
func.func @run_seed() -> tensor<ui64> {
  %0 = "onnx.RunSeed"() : () -> tensor<ui64>
  return %0 : tensor<ui64>
}
