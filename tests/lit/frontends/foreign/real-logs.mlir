// DEFINE: %{opt} = stairwell-opt %s -o /dev/null -mlir-disable-threading \
// DEFINE:   -pass-pipeline='builtin.module(symbol-dce,func.func(cse),lower-affine,sccp)'

// RUN: %{opt} -mlir-print-ir-after-all 2> %t.log
// RUN: stairwell-cli passes %t.log | FileCheck %s --check-prefix=STAGES
// RUN: stairwell-cli ir %t.log --after 'cse#2' | FileCheck %s

// RUN: %{opt} -mlir-print-ir-before-all -mlir-print-ir-module-scope 2> %t.before.log
// RUN: stairwell-cli ir %t.before.log --after 'cse#2' | FileCheck %s
// RUN: stairwell-cli passes %t.before.log 2>&1 | FileCheck %s --check-prefix=UNFINISHED
// UNFINISHED: warning: the log ends before the result of the pass 'sccp'

// RUN: rm -rf %t.tree && %{opt} -mlir-print-ir-after-all -mlir-print-ir-tree-dir=%t.tree
// RUN: stairwell-cli passes %t.tree | FileCheck %s --check-prefix=STAGES
// RUN: stairwell-cli ir %t.tree --after 'cse#2' | FileCheck %s

// STAGES: 0 symbol-dce
// STAGES: 1 cse
// STAGES: 2 cse
// STAGES: 3 lower-affine

// CHECK: module {
// CHECK: func.func @first
// CHECK-NEXT: affine.apply
// CHECK-NEXT: return %0, %0
func.func @first(%i: index) -> (index, index) {
  %a = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
  %b = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
  return %a, %b : index, index
}

// CHECK: func.func @second
// CHECK-NEXT: arith.addf
// CHECK-NEXT: return %0, %0
func.func @second(%x: f32) -> (f32, f32) {
  %a = arith.addf %x, %x : f32
  %b = arith.addf %x, %x : f32
  return %a, %b : f32, f32
}
