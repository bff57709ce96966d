// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules | FileCheck %s
// RUN: sed 's/l2_bytes = 524288/l2_bytes = 16777216/' %s | stairwell-opt --shape-inference --onnx-fuse --choose-schedules | FileCheck %s --check-prefix=LARGE-CACHE

module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "haswell", krnl.threads = 2 : i64,
                   krnl.l1_bytes = 32768 : i64, krnl.l2_bytes = 524288 : i64} {
  // CHECK-LABEL: @product
  // CHECK: schedule<algorithm = product_by_panels, microkernel = "f32", tile = [6, 16], parallel = 1, block = {{[0-9]+}}, prefetch = true>
  // LARGE-CACHE-LABEL: @product
  // LARGE-CACHE: schedule<algorithm = product_by_rows,
  func.func @product(%a: tensor<600x512xf32>, %b: tensor<512x512xf32>) -> tensor<*xf32> {
    %y = "onnx.MatMul"(%a, %b) : (tensor<600x512xf32>, tensor<512x512xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: @too_small_for_threads
  // CHECK: schedule<algorithm = loops, loops = {{\[\[}}0, 1]], vector = 0, lanes = [8]>
  func.func @too_small_for_threads(%x: tensor<6x8xf32>) -> tensor<*xf32> {
    %y = "onnx.Neg"(%x) : (tensor<6x8xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: @one_loop_in_chunks
  // CHECK: schedule<algorithm = loops, loops = {{\[\[}}0, 1]], parallel = 1, chunk = 240000, vector = 0, lanes = [8]>
  func.func @one_loop_in_chunks(%x: tensor<600x800xf32>) -> tensor<*xf32> {
    %y = "onnx.Neg"(%x) : (tensor<600x800xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: @keeps_what_it_has
  // CHECK: schedule<algorithm = loops, loops = {{\[\[}}0]]>
  func.func @keeps_what_it_has(%x: tensor<64xf32>) -> tensor<64xf32> {
    %y = kernel.formula "Neg" (%i < 64) -> tensor<64xf32>[%i] schedule<algorithm = loops, loops = [[0]]> {
      %element = kernel.read %x[%i] : tensor<64xf32>
      %negated = arith.negf %element : f32
      kernel.yield %negated : f32
    }
    return %y : tensor<64xf32>
  }
}
