// RUN: stairwell-opt %s --convert-onnx-to-krnl | FileCheck %s

// CHECK-LABEL: @small_factors_need_two_halves_and_the_roots
// CHECK-DAG: memref.alloc() : memref<1x48xf64>
// CHECK-DAG: memref.alloc() : memref<24xf64>
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @small_factors_need_two_halves_and_the_roots(%x: tensor<1x12x2xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %0 = "onnx.DFT"(%x, %none, %none) : (tensor<1x12x2xf32>, none, none) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @a_prime_is_convolved_in_a_power_of_two
// CHECK-DAG: memref.alloc() : memref<1x128xf64>
// CHECK-DAG: memref.alloc() : memref<22xf64>
func.func @a_prime_is_convolved_in_a_power_of_two(%x: tensor<1x11x2xf32>) -> tensor<*xf32> {
  %none = "onnx.NoValue"() {value} : () -> none
  %0 = "onnx.DFT"(%x, %none, %none) : (tensor<1x11x2xf32>, none, none) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
