// RUN: stairwell-opt %s --split-input-file --verify-diagnostics --convert-krnl-to-llvm | FileCheck %s

// CHECK: llvm.mlir.global internal constant @[[TABLE:.*]](dense<{{.*}}> : tensor<2x2xf32>) {{.*}}alignment = 64{{.*}} : !llvm.array<2 x array<2 x f32>>
// CHECK-LABEL: llvm.func @returned_constant() -> !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-NOT: llvm.alloca
// CHECK: %[[SOURCE:.*]] = llvm.mlir.addressof @[[TABLE]]
// CHECK: llvm.call @malloc
// CHECK: "llvm.intr.memcpy"(%{{.*}}, %[[SOURCE]], %{{.*}})
func.func @returned_constant() -> memref<2x2xf32> {
  %table = "krnl.global"() {name = "table", value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>}
      : () -> memref<2x2xf32>
  %copy = memref.alloc() : memref<2x2xf32>
  %bytes = arith.constant 16 : i64
  "krnl.memcpy"(%copy, %table, %bytes) : (memref<2x2xf32>, memref<2x2xf32>, i64) -> ()
  return %copy : memref<2x2xf32>
}

// -----

// CHECK-LABEL: llvm.func internal @kernel
// CHECK-SAME: (%arg0: !llvm.ptr {llvm.noalias}, %arg1: i64, %arg2: !llvm.ptr, %arg3: !llvm.ptr)
func.func private @kernel(%w: memref<?x4xf32> {krnl.access = "read"},
                          %x: memref<4xf32> {krnl.access = "read"},
                          %y: memref<4xf32> {krnl.access = "write", krnl.in_place = array<i64: 1>})
    attributes {krnl.kernel} {
  return
}

// CHECK-LABEL: llvm.func @caller
// CHECK: llvm.call @stairwellRequire
// CHECK: %[[W:.*]] = llvm.getelementptr
// CHECK-NOT: llvm.insertvalue
// CHECK: %[[X:.*]] = llvm.getelementptr
// CHECK-NEXT: llvm.call @kernel(%[[W]], %{{.*}}, %[[X]], %[[X]])
func.func @caller(%pool: memref<?xi8>, %first: i64, %second: i64, %n: index, %ok: i1) {
  krnl.require %ok, "Add_0: sizes differ"
  %w = "krnl.getref"(%pool, %first, %n) : (memref<?xi8>, i64, index) -> memref<?x4xf32>
  %x = "krnl.getref"(%pool, %second) : (memref<?xi8>, i64) -> memref<4xf32>
  call @kernel(%w, %x, %x) : (memref<?x4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @not_lowered(%v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  // expected-error @below {{'tensor.generate' has no lowering to LLVM}}
  %t = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32>
  %e = tensor.extract %t[%c0] : tensor<4xf32>
  return %e : f32
}
