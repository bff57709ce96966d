// RUN: stairwell-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @adds_zero
// CHECK-NEXT: return %arg0
func.func @adds_zero(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}
