// RUN: stairwell-opt %s -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s
// RUN: stairwell-cli passes %s | FileCheck %s --check-prefix=EXPLORE
// RUN: not stairwell-cli run %s 2>&1 | FileCheck %s --check-prefix=RUN-IT

// RUN: stairwell-cli trace %s --node mean | FileCheck %s --check-prefix=EXPLORE
// EXPLORE: convert-onnx-to-krnl
// RUN-IT: cannot run: {{.*}} elided {{.*}} tensor<8x100xf32>

module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu", "onnx-mlir.symbol-postfix" = "m"} {
  func.func @not_the_entry() {
    onnx.Return
  }

  // CHECK: module
  // CHECK-NEXT: func.func @main_graph
  // CHECK: onnx.MatMul {{.*}} loc("/dense/MatMul"(
  // CHECK: %[[AXES:.*]] = onnx.Constant dense<1> : tensor<1xi64>
  // CHECK: onnx.ReduceMean {{.*}}%{{.*}}, %[[AXES]] {keepdims = 0{{.*}} loc("mean"(
  // CHECK: return
  // CHECK-NOT: EntryPoint
  func.func @main_graph(%x: tensor<2x8xf32> {onnx.name = "x"}) -> (tensor<?xf32> {onnx.name = "y"}) {
    %w = onnx.Constant dense_resource<__elided__> : tensor<8x100xf32>
    %0 = "onnx.MatMul"(%x, %w) {onnx_node_name = "/dense/MatMul"}
      : (tensor<2x8xf32>, tensor<8x100xf32>) -> tensor<2x100xf32>
    %1 = "onnx.ReduceMeanV13"(%0) <{axes = [1], keepdims = 0 : si64}> {onnx_node_name = "mean"}
      : (tensor<2x100xf32>) -> tensor<2xf32>
    onnx.Return %1 : tensor<2xf32>
  }
  "onnx.EntryPoint"() <{func = @main_graph}> : () -> ()
}
