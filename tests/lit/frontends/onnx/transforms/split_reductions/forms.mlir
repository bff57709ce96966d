// RUN: stairwell-opt %s --onnx-split-reductions | FileCheck %s

// CHECK-LABEL: func @softmax
// CHECK: %[[MAX:.+]] = onnx.ReduceMax {{.*}}%arg0
// CHECK: onnx.Sub {{.*}}%arg0, %[[MAX]]
// CHECK: %[[EXP:.+]] = onnx.Exp
// CHECK: %[[SUM:.+]] = onnx.ReduceSum {{.*}}%[[EXP]]
// CHECK: %[[SCALE:.+]] = onnx.Reciprocal {{.*}}%[[SUM]]
// CHECK: onnx.Mul {{.*}}%[[EXP]], %[[SCALE]]
func.func @softmax(%x: tensor<?x9xf32>) -> tensor<?x9xf32> {
  %y = "onnx.Softmax"(%x) : (tensor<?x9xf32>) -> tensor<?x9xf32>
  return %y : tensor<?x9xf32>
}

// CHECK-LABEL: func @one_column
// CHECK: onnx.Mul
// CHECK: onnx.ReduceSum {{.*}} -> tensor<5x1xf32>
// CHECK: onnx.Reshape {{.*}} -> tensor<5xf32>
func.func @one_column(%a: tensor<5x9xf32>, %v: tensor<9xf32>) -> tensor<5xf32> {
  %y = "onnx.MatMul"(%a, %v) : (tensor<5x9xf32>, tensor<9xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: func @bands
// CHECK: onnx.Reshape {{.*}}%arg0{{.*}} -> tensor<25x8x1000000xf32>
// CHECK: onnx.ReduceMax {{.*}} -> tensor<25x1x1000000xf32>
// CHECK: onnx.ReduceMax {{.*}} -> tensor<5x1x1000000xf32>
// CHECK: onnx.ReduceMax {{.*}} -> tensor<1x1000000xf32>
func.func @bands(%x: tensor<200x1000000xf32>) -> tensor<1x1000000xf32> {
  %axes = onnx.Constant dense<0> : tensor<1xi64>
  %y = "onnx.ReduceMax"(%x, %axes) : (tensor<200x1000000xf32>, tensor<1xi64>) -> tensor<1x1000000xf32>
  return %y : tensor<1x1000000xf32>
}
