// RUN: rm -rf %t && mkdir %t
// DEFINE: %{dump} = stairwell-opt %s -o /dev/null --mlir-print-ir-after-all \
// DEFINE:   -p 'builtin.module(symbol-dce,builtin.module(func.func(canonicalize)))'
// RUN: %{dump} 2> %t/dumps.log
// RUN: stairwell-cli ir %t/dumps.log | FileCheck %s
// RUN: %{dump} --mlir-print-ir-tree-dir=%t/tree
// RUN: stairwell-cli ir %t/tree | FileCheck %s

// CHECK: module @floats
// CHECK-NEXT: func.func @step(%arg0: f32)
// CHECK-NEXT: return %arg0
// CHECK: module @integers
// CHECK-NEXT: func.func @step(%arg0: i32)
// CHECK-NEXT: return %arg0
module @floats {
  func.func @step(%x: f32) -> f32 {
    %one = arith.constant 1.0 : f32
    %y = arith.mulf %x, %one : f32
    return %y : f32
  }
}
module @integers {
  func.func @step(%x: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %y = arith.addi %x, %zero : i32
    return %y : i32
  }
}
