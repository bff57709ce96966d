// DEFINE: %{load} = --load-pass-plugin=%plugins/libdivide-to-multiply.so
// RUN: stairwell-opt %s %{load} --pass-pipeline='builtin.module(divide-to-multiply)' | FileCheck %s
// RUN: stairwell-cli ir %s %{load} --pipeline divide-to-multiply | FileCheck %s
// RUN: not stairwell-cli ir %s --load-pass-plugin %t.missing.so 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: missing.so

// CHECK: %[[QUARTER:.*]] = arith.constant 2.500000e-01
// CHECK: arith.mulf %arg0, %[[QUARTER]]
// CHECK: arith.divf
func.func @divide(%x: f32) -> (f32, f32) {
  %four = arith.constant 4.0 : f32
  %three = arith.constant 3.0 : f32
  %exact = arith.divf %x, %four : f32
  %inexact = arith.divf %x, %three : f32
  return %exact, %inexact : f32, f32
}
