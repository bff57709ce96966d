// RUN: stairwell-opt %s --shape-inference --onnx-split-reductions --onnx-fuse | FileCheck %s
// RUN: stairwell-opt %s --shape-inference --onnx-split-reductions --onnx-fuse --remarks-filter=fusion -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: func @epilogue_with_a_fork
// CHECK-NEXT: kernel.formula "MatMul_Sigmoid_Mul" (%i0 < 6, %i1 < 8, %k2 < 4) -> tensor<6x8xf32>[%i0, %i1] {
// CHECK: %[[SUM:.+]] = kernel.dot {{.*}} over(%k2)
// CHECK: arith.negf %[[SUM]]
// CHECK: %[[PRODUCT:.+]] = arith.mulf %[[SUM]],
// CHECK-NEXT: kernel.yield %[[PRODUCT]]
func.func @epilogue_with_a_fork(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>) -> tensor<*xf32> {
  %0 = "onnx.MatMul"(%a, %b) : (tensor<6x4xf32>, tensor<4x8xf32>) -> tensor<*xf32>
  %1 = "onnx.Sigmoid"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Mul"(%0, %1) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: func @softmax_with_its_input
// CHECK-NEXT: kernel.formula "Add_ReduceMax_Sub_Exp_ReduceSum_Reciprocal_Mul" (%i0 < 6, %k1 < 8)
// CHECK: %[[MASKED:.+]] = arith.addf
// CHECK-NEXT: kernel.fold maximumf %[[MASKED]] over(%k1)
// CHECK: kernel.fold addf
// CHECK-NOT: kernel.formula
// CHECK: return
func.func @softmax_with_its_input(%x: tensor<6x8xf32>, %mask: tensor<8xf32>) -> tensor<*xf32> {
  %0 = "onnx.Add"(%x, %mask) : (tensor<6x8xf32>, tensor<8xf32>) -> tensor<*xf32>
  %1 = "onnx.Softmax"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: func @broadcast_and_shared_values_are_stored
// CHECK-COUNT-3: kernel.formula
// WHY-DAG: it is broadcast, so each element would be computed again
// WHY-DAG: its result is needed in memory
func.func @broadcast_and_shared_values_are_stored(%x: tensor<6x8xf32>, %row: tensor<8xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %0 = "onnx.Exp"(%row) : (tensor<8xf32>) -> tensor<*xf32>
  %1 = "onnx.Add"(%x, %0) : (tensor<6x8xf32>, tensor<*xf32>) -> tensor<*xf32>
  %2 = "onnx.Tanh"(%1) : (tensor<*xf32>) -> tensor<*xf32>
  return %1, %2 : tensor<*xf32>, tensor<*xf32>
}
