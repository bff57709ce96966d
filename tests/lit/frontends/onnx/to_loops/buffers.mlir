// RUN: stairwell-opt --convert-onnx-to-krnl --convert-onnx-to-krnl %s | FileCheck %s

// CHECK-LABEL: @every_result_is_the_callers_own
// CHECK: %[[CONSTANT:.*]] = krnl.global
// CHECK: %[[COMPUTED:.*]] = memref.alloc
// CHECK: "krnl.memcpy"(%[[INPUT_COPY:[^,]*]], %arg0,
// CHECK: "krnl.memcpy"(%[[CONSTANT_COPY:[^,]*]], %[[CONSTANT]],
// CHECK: "krnl.memcpy"(%[[SECOND:[^,]*]], %[[COMPUTED]],
// CHECK-NEXT: return %[[INPUT_COPY]], %[[CONSTANT_COPY]], %[[COMPUTED]], %[[SECOND]]
func.func @every_result_is_the_callers_own(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %0 = onnx.Constant dense<[1.0, 2.0]> : tensor<2xf32>
  %1 = "onnx.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %x, %0, %1, %1 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @a_returned_view_costs_no_copy
// CHECK: %[[FIRST:.*]] = memref.alloc(%{{.*}}) : memref<?x2x3xf32>
// CHECK: %[[RESULT:.*]] = memref.alloc(%{{.*}}) : memref<?x6xf32>
// CHECK-NEXT: krnl.view %[[RESULT]]{{.*}} to memref<?x2x3xf32>
// CHECK-NOT: krnl.memcpy
// CHECK: memref.dealloc %[[FIRST]]
// CHECK-NEXT: return %[[RESULT]]
func.func @a_returned_view_costs_no_copy(%x: tensor<?x2x3xf32>) -> tensor<*xf32> {
  %0 = "onnx.Neg"(%x) : (tensor<?x2x3xf32>) -> tensor<*xf32>
  %1 = "onnx.Exp"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Flatten"(%1) : (tensor<*xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: @shape_from_an_input
// CHECK: memref.load %arg1[%c0] : memref<2xi32>
// CHECK: krnl.require %{{.*}}, "Reshape node: the elements of [6] do not fill the shape [?, ?]"
// CHECK: krnl.require %{{.*}}, "Reshape node: the result has too many elements"
// CHECK-NEXT: %[[RESULT:.*]] = memref.alloc(%{{.*}}, %{{.*}}) : memref<?x?xf32>
// CHECK: "krnl.memcpy"(%[[RESULT]], %arg0,
func.func @shape_from_an_input(%x: tensor<6xf32>, %shape: tensor<2xi32>) -> tensor<*xf32> {
  %0 = "onnx.Reshape"(%x, %shape) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @a_shape_that_is_read
// CHECK: %[[SIZE:.*]] = arith.index_cast %dim
// CHECK: memref.store %[[SIZE]]
// CHECK-NOT: krnl.iterate
// CHECK: return
func.func @a_shape_that_is_read(%x: tensor<?xf32>) -> tensor<*xi64> {
  %0 = "onnx.Shape"(%x) : (tensor<?xf32>) -> tensor<*xi64>
  return %0 : tensor<*xi64>
}

// CHECK-LABEL: @generators
// CHECK: krnl.require %{{.*}}, "Range node: the range has no end"
// CHECK: memref.alloc(%{{.*}}) : memref<?xf32>
// CHECK: %[[COUNT:.*]] = memref.dim
// CHECK: memref.alloc(%[[COUNT]]) : memref<?xf32>
// CHECK: %[[ZERO:.*]] = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: affine.store %[[ZERO]]
func.func @generators(%start: tensor<f32>, %limit: tensor<f32>, %delta: tensor<f32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %0 = "onnx.Range"(%start, %limit, %delta) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<*xf32>
  %1 = "onnx.Shape"(%0) : (tensor<*xf32>) -> tensor<*xi64>
  %2 = "onnx.ConstantOfShape"(%1) : (tensor<*xi64>) -> tensor<*xf32>
  return %0, %2 : tensor<*xf32>, tensor<*xf32>
}
