// RUN: stairwell-opt %s --band-kernels=budget=0 | FileCheck %s
// RUN: stairwell-opt %s --band-kernels=budget=0 --convert-onnx-to-krnl --canonicalize | FileCheck %s --check-prefix=LOOPS

// CHECK-LABEL: func @view_in_a_chain
// CHECK: kernel.bands of 1
// CHECK: "Spread"
// CHECK: onnx.Words
// CHECK: "Pick"
// CHECK: kernel.keep %{{[0-9]+}} : tensor<32x4xi32>

// LOOPS-LABEL: func @view_in_a_chain
// LOOPS: scf.for
// LOOPS: %[[WINDOW:.+]] = memref.alloc() : memref<1x64xi16>
// LOOPS: krnl.view %[[WINDOW]] : memref<1x64xi16> to memref<1x32xi32>
func.func @view_in_a_chain(%x: tensor<64xi16>) -> tensor<32x4xi32> {
  %halves = kernel.formula "Spread" (%i < 32, %j < 64) -> tensor<32x64xi16>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %x[%j] : tensor<64xi16>
    kernel.yield %v : i16
  }
  %words = onnx.Words %halves : (tensor<32x64xi16>) -> tensor<32x32xi32>
  %y = kernel.formula "Pick" (%i < 32, %j < 4) -> tensor<32x4xi32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %words[%i, %j * 8] : tensor<32x32xi32>
    kernel.yield %v : i32
  }
  return %y : tensor<32x4xi32>
}

// CHECK-LABEL: func @view_that_is_also_read_later
// CHECK: %[[KEPT:[0-9]+]]:2 = kernel.bands
// CHECK: onnx.Words
// CHECK: kernel.keep
// CHECK: %[[AGAIN:.+]] = onnx.Words %[[KEPT]]#0
// CHECK: return %[[AGAIN]], %[[KEPT]]#1
func.func @view_that_is_also_read_later(%x: tensor<64xi16>) -> (tensor<32x32xi32>, tensor<32x4xi32>) {
  %wide = kernel.formula "Spread" (%i < 32, %j < 64) -> tensor<32x64xi16>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %x[%j] : tensor<64xi16>
    kernel.yield %v : i16
  }
  %halves = kernel.formula "Mirror" (%i < 32, %j < 64) -> tensor<32x64xi16>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %wide[%i, -%j + 63] : tensor<32x64xi16>
    kernel.yield %v : i16
  }
  %words = onnx.Words %halves : (tensor<32x64xi16>) -> tensor<32x32xi32>
  %y = kernel.formula "Pick" (%i < 32, %j < 4) -> tensor<32x4xi32>[%i, %j] schedule<algorithm = loops, loops = [[0], [1]]> {
    %v = kernel.read %words[%i, %j * 8] : tensor<32x32xi32>
    %w = kernel.read %wide[%i, %j] : tensor<32x64xi16>
    %long = arith.extsi %w : i16 to i32
    %sum = arith.addi %v, %long : i32
    kernel.yield %sum : i32
  }
  return %words, %y : tensor<32x32xi32>, tensor<32x4xi32>
}
