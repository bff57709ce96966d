// RUN: stairwell-opt %s --shape-inference --onnx-channels-last --onnx-fuse --choose-schedules --onnx-pack-weights --mlir-elide-resource-strings-if-larger=1 | FileCheck %s --check-prefixes=CHECK,WINOGRAD
// RUN: stairwell-opt %s --shape-inference --onnx-channels-last --onnx-fuse --choose-schedules --onnx-pack-weights=winograd=false --mlir-elide-resource-strings-if-larger=1 | FileCheck %s --check-prefixes=CHECK,DIRECT
// RUN: sed s/znver4/haswell/ %s | stairwell-opt --shape-inference --onnx-fuse --choose-schedules --onnx-pack-weights --mlir-elide-resource-strings-if-larger=1 | FileCheck %s --check-prefix=AVX2

module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "znver4", krnl.threads = 2 : i64} {
  // CHECK-LABEL: func @product
  // CHECK: %[[PANELS:.+]] = kernel.formula "PackColumns" {{.*}} -> tensor<4x100x64xf32>
  // CHECK: kernel.formula "MatMul" {{.*}} tile = [6, 64]
  // CHECK: kernel.read %[[PANELS]][%i1 floordiv 64, %k2, %i1 mod 64]
  // AVX2: kernel.formula "PackColumns" {{.*}} -> tensor<16x100x16xf32>
  // AVX2: kernel.formula "MatMul" {{.*}} tile = [6, 16]
  func.func @product(%a: tensor<60x100xf32>, %b: tensor<100x256xf32>) -> tensor<*xf32> {
    %y = "onnx.MatMul"(%a, %b) : (tensor<60x100xf32>, tensor<100x256xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: func @constant_panel
  // CHECK: onnx.Constant dense<{{\[\[\[}}1.0{{0*}}e+00, 2.0{{0*}}e+00, 0.0{{.*}}], [3.0{{0*}}e+00, 4.0{{0*}}e+00, 0.0{{.*}} : tensor<1x2x16xf32>
  func.func @constant_panel(%a: tensor<8x2xf32>) -> tensor<*xf32> {
    %b = onnx.Constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
    %y = "onnx.MatMul"(%a, %b) : (tensor<8x2xf32>, tensor<2x2xf32>) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }

  // CHECK-LABEL: func @halves_stay_narrow
  // CHECK: onnx.Constant {{.*}} : tensor<1x2x16xf16>
  // CHECK: microkernel = "f32_f16"
  func.func @halves_stay_narrow(%a: tensor<8x2xf16>) -> tensor<*xf16> {
    %b = onnx.Constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf16>
    %y = "onnx.MatMul"(%a, %b) : (tensor<8x2xf16>, tensor<2x2xf16>) -> tensor<*xf16>
    return %y : tensor<*xf16>
  }

  // CHECK-LABEL: func @bytes
  // CHECK: onnx.Words{{.*}}%arg0
  // CHECK: onnx.Constant dense<{{\[\[\[}}-16580095, 0, {{.*}} : tensor<1x1x16xi32>
  // CHECK: %[[SUMS:.*]] = kernel.dot "u8x4_i8x4"
  // CHECK: arith.subi %[[SUMS]],
  // AVX2-LABEL: func @bytes
  // AVX2: microkernel = "u8x4_i8x4_modest"
  func.func @bytes(%a: tensor<8x4xui8>, %byte: tensor<ui8>) -> tensor<*xi32> {
    %zero = "onnx.Cast"(%byte) {to = i32} : (tensor<ui8>) -> tensor<i32>
    %wide = "onnx.Cast"(%a) {to = i32} : (tensor<8x4xui8>) -> tensor<*xi32>
    %centred = "onnx.Sub"(%wide, %zero) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
    %b = onnx.Constant dense<[[1], [2], [3], [-1]]> : tensor<4x1xi32>
    %y = "onnx.MatMul"(%centred, %b) : (tensor<*xi32>, tensor<4x1xi32>) -> tensor<*xi32>
    return %y : tensor<*xi32>
  }

  // CHECK-LABEL: func @convolution
  // WINOGRAD: kernel.winograd_input {{.*}} tile = 4
  // WINOGRAD: kernel.dot
  // WINOGRAD: kernel.winograd_output {{.*}} guard({{.*}} : tensor<36x1x7x7x64xf32>
  // DIRECT-NOT: kernel.winograd_input
  // DIRECT: tensor<1x576x64xf32>
  // DIRECT: kernel.dot {{.*}} over(%k{{.}}, %k{{.}}, %k{{.}})
  func.func @convolution(%x: tensor<1x64x28x28xf32>) -> tensor<*xf32> {
    %w = onnx.Constant dense<0.5> : tensor<64x64x3x3xf32>
    %none = "onnx.NoValue"() {value} : () -> none
    %y = "onnx.Conv"(%x, %w, %none) {pads = [1, 1, 1, 1]} : (tensor<1x64x28x28xf32>, tensor<64x64x3x3xf32>, none) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
}
