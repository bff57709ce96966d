// RUN: stairwell-cli passes %s --pipeline 'cse,func.func(cse,canonicalize)' --json | FileCheck %s --check-prefix=PASSES
// PASSES: {"changed":true,"index":0,"ops":7,"pass":"input"
// PASSES-SAME: {"changed":true,"index":1,"ops":6,"pass":"cse"
// PASSES-SAME: {"changed":false,"index":2,"ops":6,"pass":"cse"

// RUN: stairwell-cli ir %s --pipeline cse --after 0 | FileCheck %s --check-prefix=BEFORE
// BEFORE-COUNT-2: math.exp
// RUN: stairwell-cli ir %s --pipeline sccp,cse,sccp --after 'sccp#2' | FileCheck %s --check-prefix=AFTER
// AFTER: math.exp
// AFTER-NOT: math.exp

// The subtraction is renumbered, which is no change.
// RUN: stairwell-cli diff %s --pipeline cse --after cse | FileCheck %s --check-prefix=DIFF --implicit-check-not=subf
// DIFF: - {{.*}} math.exp
// DIFF: + {{.*}} arith.addf %0, %0
// DIFF: math.exp: 2 -> 1

// RUN: stairwell-cli trace %s --pipeline cse --node sum --json | FileCheck %s --check-prefix=TRACE
// TRACE: {"index":0,"lines":[5],"pass":"input"{{.*}}{"index":1,"lines":[4],"pass":"cse"
// RUN: stairwell-cli trace %s --node sum --lines 50 | FileCheck %s --check-prefix=WHOLE
// WHOLE: llvm.fadd
// WHOLE: llvm-ir
// WHOLE-NEXT: fadd float
// WHOLE: assembly

// RUN: stairwell-cli run %s --function second --values input_0=3 | FileCheck %s --check-prefix=SECOND
// SECOND: -3

func.func @first(%x: f32) -> f32 {
  %a = math.exp %x : f32
  %b = math.exp %x : f32
  %sum = arith.addf %a, %b : f32 loc("sum")
  %rest = arith.subf %sum, %x : f32
  return %rest : f32
}

// -----

func.func @second(%x: f32) -> f32 {
  %y = arith.negf %x : f32
  return %y : f32
}
