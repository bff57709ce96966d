// RUN: stairwell-opt %s -split-input-file -verify-diagnostics

func.func @output_shape(%x: memref<4x6xf32>, %init: memref<f32>, %y: memref<6xf32>) {
  // expected-error@+1 {{makes a 'memref<4xf32>', but its output is a 'memref<6xf32>'}}
  "lmhlo.reduce"(%x, %init, %y) ({
  ^bb0(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>):
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<1> : tensor<1xi64>} : (memref<4x6xf32>, memref<f32>, memref<6xf32>) -> ()
  return
}

// -----

func.func @repeated_axis(%x: memref<4x6xf32>, %init: memref<f32>, %y: memref<4xf32>) {
  // expected-error@+1 {{distinct axes of an input of rank 2}}
  "lmhlo.reduce"(%x, %init, %y) ({
  ^bb0(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>):
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<1> : tensor<2xi64>} : (memref<4x6xf32>, memref<f32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @reducer_type(%x: memref<4xf32>, %init: memref<f32>) {
  // expected-error@+1 {{needs a reducer that takes accumulators, elements and results}}
  "lmhlo.reduce"(%x, %init, %init) ({
  ^bb0(%a: memref<f32>, %b: memref<f32>):
    "lmhlo.terminator"() : () -> ()
  }) {dimensions = dense<0> : tensor<1xi64>} : (memref<4xf32>, memref<f32>, memref<f32>) -> ()
  return
}

// -----

func.func @zero_stride(%x: memref<4xf32>, %init: memref<f32>) {
  // expected-error@+1 {{needs a positive window size, stride and dilation}}
  "lmhlo.reduce_window"(%x, %init, %x) ({
  ^bb0(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>):
    "lmhlo.terminator"() : () -> ()
  }) {window_dimensions = dense<1> : tensor<1xi64>, window_strides = dense<0> : tensor<1xi64>}
    : (memref<4xf32>, memref<f32>, memref<4xf32>) -> ()
  return
}
