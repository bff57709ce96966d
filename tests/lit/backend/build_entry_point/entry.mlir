// RUN: stairwell-opt %s --split-input-file --verify-diagnostics --build-entry-point --build-entry-point | FileCheck %s

// CHECK-LABEL: func.func @model
// CHECK: memref.alloc() {krnl.output = 1 : i64}
// CHECK: func.func @stairwell.entry(%{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr)
// CHECK-SAME: name = "image", shape = array<i64: -1, 3>, size_names = ["batch", ""], type = "UINT8"
// CHECK: krnl.require %{{.*}}, "input 'image' must be uint8 batch x 3, but differs in axis 1"
// CHECK: %[[POOL:.*]] = memref.alloc() {krnl.pool} : memref<128xi8>
// CHECK: call @model(%{{.*}}, %[[POOL]])
// CHECK-COUNT-2: call @stairwellSetOutput
// CHECK-NOT: @stairwell.entry
func.func @model(%x: memref<?x3xi8> {onnx.name = "image", onnx.dim_params = "0:batch", krnl.unsigned},
                 %pool: memref<128xi8> {krnl.pool}) -> (memref<?x3xi8>, memref<4xf32>) {
  %y = memref.alloc() : memref<4xf32>
  return %x, %y : memref<?x3xi8>, memref<4xf32>
}

// -----

// expected-error @below {{still takes or returns tensors}}
func.func @not_lowered(%x: tensor<2xf32>) {
  return
}

// -----

// expected-error @below {{input 'input_0' has the type memref<*xf32>, which cannot be passed}}
func.func @unranked(%x: memref<*xf32>) {
  return
}
