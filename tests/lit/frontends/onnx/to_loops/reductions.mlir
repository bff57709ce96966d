// RUN: stairwell-opt --convert-onnx-to-krnl %s | FileCheck %s

// CHECK-LABEL: @identity_then_accumulation
// CHECK: krnl.define_loops 2
// CHECK: %[[INFINITY:.*]] = arith.constant 0x7F800000 : f32
// CHECK-NEXT: affine.store %[[INFINITY]], %[[RESULT:.*]][
// CHECK: krnl.iterate({{.*}} -> %[[I:.*]] = 0 to 4, {{.*}} -> %[[J:.*]] = 0 to 5, {{.*}} -> %[[K:.*]] = 0 to 6)
// CHECK-NEXT: %[[ELEMENT:.*]] = affine.load %arg0[%[[I]], %[[J]], %[[K]]]
// CHECK-NEXT: %[[TOTAL:.*]] = affine.load %[[RESULT]][%[[I]], %[[K]]]
// CHECK-NEXT: arith.minimumf %[[TOTAL]], %[[ELEMENT]]
func.func @identity_then_accumulation(%x: tensor<4x5x6xf32>) -> tensor<*xf32> {
  %axes = onnx.Constant dense<-2> : tensor<1xi64>
  %0 = "onnx.ReduceMin"(%x, %axes) {keepdims = 0 : si64} : (tensor<4x5x6xf32>, tensor<1xi64>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @half_precision_accumulates_in_f64
// CHECK: %[[TOTALS:.*]] = memref.alloc() : memref<1xf64>
// CHECK: arith.addf %{{.*}} : f64
// CHECK: arith.divf %{{.*}} : f64
// CHECK: arith.truncf %{{.*}} : f64 to f32
// CHECK-NEXT: arith.truncf %{{.*}} : f32 to bf16
// CHECK: memref.dealloc %[[TOTALS]]
func.func @half_precision_accumulates_in_f64(%x: tensor<?xbf16>) -> tensor<*xbf16> {
  %none = "onnx.NoValue"() {value} : () -> none
  %0 = "onnx.ReduceMean"(%x, %none) : (tensor<?xbf16>, none) -> tensor<*xbf16>
  return %0 : tensor<*xbf16>
}

// CHECK-LABEL: @softmax_sweeps_three_times
// CHECK: krnl.iterate({{.*}} -> %[[OUTER:.*]] = 0 to 3)
// CHECK: krnl.iterate({{.*}} -> %[[ALONG:.*]] = 0 to 5)
// CHECK: affine.load %arg0[%[[ALONG]], %[[OUTER]]]
// CHECK: arith.maximumf
// CHECK: krnl.iterate
// CHECK: math.exp
// CHECK: krnl.iterate
// CHECK: arith.divf
func.func @softmax_sweeps_three_times(%x: tensor<5x3xf32>) -> tensor<*xf32> {
  %0 = "onnx.Softmax"(%x) {axis = 0 : si64} : (tensor<5x3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @position
// CHECK: %[[FOUND:.*]]:2 = krnl.iterate{{.*}} iter_args
// CHECK: arith.cmpi ult
// CHECK: affine.store %[[FOUND]]#1, %{{.*}}[0, %{{.*}}] : memref<1x3xi64>
func.func @position(%x: tensor<5x3xui8>) -> tensor<*xi64> {
  %0 = "onnx.ArgMax"(%x) : (tensor<5x3xui8>) -> tensor<*xi64>
  return %0 : tensor<*xi64>
}

// CHECK-LABEL: @batched_product
// CHECK: krnl.require %{{.*}}, "MatMul node: the inner sizes differ: arg0.shape[2] and 4"
// CHECK: krnl.iterate({{.*}} -> %[[B:.*]] = 0 to 2, {{.*}} -> %[[I:.*]] = 0 to 3, {{.*}} -> %[[J:.*]] = 0 to 5)
// CHECK: krnl.iterate({{.*}} -> %[[K:.*]] = 0 to
// CHECK-NEXT: affine.load %arg0[0, %[[I]], %[[K]]]
// CHECK-NEXT: affine.load %arg1[%[[B]], %[[K]], %[[J]]]
func.func @batched_product(%a: tensor<1x3x?xf32>, %b: tensor<2x4x5xf32>) -> tensor<*xf32> {
  %0 = "onnx.MatMul"(%a, %b) : (tensor<1x3x?xf32>, tensor<2x4x5xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
