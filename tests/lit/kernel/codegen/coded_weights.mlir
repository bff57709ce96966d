// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules --onnx-pack-weights --mlir-elide-resource-strings-if-larger=1 | FileCheck %s
// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules --onnx-pack-weights --convert-onnx-to-krnl | stairwell-opt --mlir-elide-resource-strings-if-larger=1 | FileCheck %s --check-prefix=LOOPS
// RUN: stairwell-opt %s --shape-inference --onnx-fuse --choose-schedules --onnx-pack-weights --convert-onnx-to-krnl --expand-contractions --canonicalize --mlir-elide-resource-strings-if-larger=1 | FileCheck %s --check-prefix=TILES

module attributes {krnl.triple = "x86_64-unknown-linux-gnu", krnl.cpu = "haswell"} {
  // CHECK: kernel.formula "BlockMatMul" {{.*}} single_row = true
  // CHECK: kernel.read {{.*}}[%i1 floordiv 16, %k2 * 4 + %k3, %i1 mod 16] : tensor<2x8x16xi32>
  // CHECK: kernel.read {{.*}}[%i1 floordiv 16, %k2, %i1 mod 16] : tensor<2x2x16xf16>

  // LOOPS: krnl.contract
  // LOOPS: } decode {
  // LOOPS: arith.shrsi
  // LOOPS: krnl.yield

  // TILES: scf.if
  // TILES: func.func private @nibbles_tile
  // TILES: vector.load {{.*}} vector<8xi32>
  // TILES: memref.prefetch
  // TILES: arith.sitofp {{.*}} to vector<8xf32>
  // TILES: vector.fma
  func.func @nibbles(%x: tensor<?x64xf32>) -> tensor<*xf32> {
    %none = "onnx.NoValue"() {value} : () -> none
    %codes = onnx.Constant dense<305419896> : tensor<32x2x4xi32>
    %scales = onnx.Constant dense<0.25> : tensor<32x2xf16>
    %y = "onnx.BlockMatMul"(%x, %codes, %scales, %none) {bits = 4 : si64, encoding = "centred"}
        : (tensor<?x64xf32>, tensor<32x2x4xi32>, tensor<32x2xf16>, none) -> tensor<*xf32>
    return %y : tensor<*xf32>
  }
}
