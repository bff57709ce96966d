// RUN: stairwell-opt %s --split-input-file --verify-diagnostics --expand-contractions --canonicalize | FileCheck %s

// CHECK: scf.parallel
// CHECK: call @product_tile
// CHECK: memref.store {{.*}}, %arg2
// CHECK-NEXT: krnl.vectorize = 16
// CHECK: func private @product_tile
// CHECK: scf.for {{.*}} -> (vector<16xf32>, vector<16xf32>, vector<16xf32>, vector<16xf32>) {
// CHECK-COUNT-2: vector.load
// CHECK-COUNT-4: vector.fma
// CHECK-NOT: vector.fma
module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "znver4", krnl.threads = 2 : i64} {
  func.func @product(%a: memref<101x200xf32>, %b: memref<2x200x32xf32>, %c: memref<101x50xf32>) {
    %rows = arith.constant 101 : index
    %columns = arith.constant 50 : index
    %depth = arith.constant 200 : index
    krnl.contract %a, %b rows(%rows) columns(%columns) depth(%depth)
        {lhsMap = affine_map<(i, k) -> (i, k)>, rhsMap = affine_map<() -> ()>, tileRows = 2}
        : memref<101x200xf32>, memref<2x200x32xf32> {
    ^bb0(%i: index, %j: index, %sum: f32):
      memref.store %sum, %c[%i, %j] : memref<101x50xf32>
    }
    return
  }
}

// -----

func.func @wrong_map(%a: memref<4x4xf32>, %b: memref<1x4x4xf32>, %n: index) {
  // expected-error @below {{needs an lhsMap}}
  krnl.contract %a, %b rows(%n) columns(%n) depth(%n)
      {lhsMap = affine_map<(i) -> (i, i)>, rhsMap = affine_map<() -> ()>, tileRows = 2}
      : memref<4x4xf32>, memref<1x4x4xf32> {
  ^bb0(%i: index, %j: index, %sum: f32):
  }
  return
}

// -----

// CHECK: func private @bytes_tile
// CHECK-COUNT-2: llvm.call_intrinsic "llvm.x86.avx512.vpdpbusd.256"({{.*}}) : (vector<8xi32>, vector<32xi8>, vector<32xi8>)
// CHECK-NOT: llvm.call_intrinsic
module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "alderlake", krnl.threads = 1 : i64} {
  func.func @bytes(%a: memref<8x8xi32>, %b: memref<1x8x8xi32>, %c: memref<8x8xi32>) {
    %n = arith.constant 8 : index
    krnl.contract %a, %b rows(%n) columns(%n) depth(%n)
        {bytes, lhsMap = affine_map<(i, k) -> (i, k)>, rhsMap = affine_map<() -> ()>, tileRows = 2}
        : memref<8x8xi32>, memref<1x8x8xi32> {
    ^bb0(%i: index, %j: index, %sum: i32):
      memref.store %sum, %c[%i, %j] : memref<8x8xi32>
    }
    return
  }
}

// -----

// CHECK: func private @deep_tile
// CHECK: scf.for {{.*}} to %c3
// CHECK: scf.for
// CHECK: vector.fma
// CHECK: vector.load
// CHECK: arith.addf
// CHECK: vector.store
module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "haswell", krnl.threads = 1 : i64} {
  func.func @deep(%a: memref<1x4000xf32>, %b: memref<1x4000x8xf32>, %c: memref<1x8xf32>) {
    %one = arith.constant 1 : index
    %columns = arith.constant 8 : index
    %depth = arith.constant 4000 : index
    krnl.contract %a, %b rows(%one) columns(%columns) depth(%depth)
        {lhsMap = affine_map<(i, k) -> (i, k)>, rhsMap = affine_map<() -> ()>, tileRows = 1}
        : memref<1x4000xf32>, memref<1x4000x8xf32> {
    ^bb0(%i: index, %j: index, %sum: f32):
      memref.store %sum, %c[%i, %j] : memref<1x8xf32>
    }
    return
  }
}
