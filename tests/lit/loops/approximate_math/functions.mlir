// RUN: stairwell-opt %s --approximate-math | FileCheck %s

// CHECK-LABEL: func @vectors
// CHECK-NOT: math.{{exp|erf|log|tanh}}
// CHECK: return
func.func @vectors(%x: vector<8xf32>) -> vector<8xf32> {
  %0 = math.exp %x : vector<8xf32>
  %1 = math.erf %0 : vector<8xf32>
  %2 = math.log %1 : vector<8xf32>
  %3 = math.tanh %2 : vector<8xf32>
  return %3 : vector<8xf32>
}

// CHECK-LABEL: func @huge_angles_stay_exact
// CHECK: scf.if
// CHECK-NEXT: math.sin
// CHECK: else
// CHECK: math.fma
func.func @huge_angles_stay_exact(%x: vector<8xf32>) -> vector<8xf32> {
  %y = math.sin %x : vector<8xf32>
  return %y : vector<8xf32>
}

// CHECK-LABEL: func @scalars_and_doubles
// CHECK-COUNT-2: math.exp
func.func @scalars_and_doubles(%x: f32, %y: vector<4xf64>) -> (f32, vector<4xf64>) {
  %0 = math.exp %x : f32
  %1 = math.exp %y : vector<4xf64>
  return %0, %1 : f32, vector<4xf64>
}
