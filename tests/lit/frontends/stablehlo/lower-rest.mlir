// RUN: stairwell-opt %s --allow-unregistered-dialect --stablehlo-lower-rest | FileCheck %s --implicit-check-not=hlo

// CHECK-LABEL: @counter_is_a_scalar
// CHECK: scf.while {{.*}} : (i1) -> i1
func.func @counter_is_a_scalar(%go: tensor<i1>, %next: tensor<i1>) -> tensor<i1> {
  %y = "stablehlo.while"(%go) ({
  ^bb0(%now: tensor<i1>):
    "stablehlo.return"(%now) : (tensor<i1>) -> ()
  }, {
  ^bb0(%now: tensor<i1>):
    "stablehlo.return"(%next) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return %y : tensor<i1>
}

// CHECK-LABEL: @last_case_takes_the_rest
// CHECK: arith.cmpi eq
// CHECK: scf.if
// CHECK: else
// CHECK-NEXT: scf.yield %arg2
func.func @last_case_takes_the_rest(%which: tensor<i32>, %a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %y = "stablehlo.case"(%which) ({ "stablehlo.return"(%a) : (tensor<4xf32>) -> () },
                                 { "stablehlo.return"(%b) : (tensor<4xf32>) -> () }) : (tensor<i32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @scatter_checks_its_window
// CHECK: %[[FITS:.+]] = arith.cmpi ult, %{{.*}}, %c7
// CHECK: scf.if %[[FITS]]
// CHECK: tensor.insert
func.func @scatter_checks_its_window(%x: tensor<9xf32>, %at: tensor<2x1xi32>, %new: tensor<2x3xf32>) -> tensor<9xf32> {
  %y = "stablehlo.scatter"(%x, %at, %new) ({
  ^bb0(%old: tensor<f32>, %given: tensor<f32>):
    "stablehlo.return"(%given) : (tensor<f32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
    : (tensor<9xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @sort_merges_between_two_rows
// CHECK: memref.alloc() : memref<2x5xindex>
func.func @sort_merges_between_two_rows(%x: tensor<3x5xi1>) -> tensor<3x5xi1> {
  %y = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    "stablehlo.return"(%a) : (tensor<i1>) -> ()
  }) : (tensor<3x5xi1>) -> tensor<3x5xi1>
  return %y : tensor<3x5xi1>
}

// CHECK-LABEL: @top_k_keeps_only_k
// CHECK: memref.alloc() : memref<1x2xindex>
// CHECK: scf.while
func.func @top_k_keeps_only_k(%x: tensor<100xf32>) -> tensor<2xi32> {
  %y:2 = "chlo.top_k"(%x) : (tensor<100xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  return %y#1 : tensor<2xi32>
}

// CHECK-LABEL: @cumulative_sum_is_wide
// CHECK: arith.addf {{.*}} : f64
func.func @cumulative_sum_is_wide(%x: tensor<9xf16>, %zero: tensor<f16>) -> tensor<9xf16> {
  %y = "stablehlo.reduce_window"(%x, %zero) {scan_axis = 0, is_sum} : (tensor<9xf16>, tensor<f16>) -> tensor<9xf16>
  return %y : tensor<9xf16>
}

// CHECK-LABEL: @select_and_scatter
// CHECK: linalg.fill
// CHECK: arith.select
// CHECK: tensor.insert
func.func @select_and_scatter(%x: tensor<4xi1>, %source: tensor<2xi1>, %start: tensor<i1>) -> tensor<4xi1> {
  %y = "stablehlo.select_and_scatter"(%x, %source, %start) ({
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    "stablehlo.return"(%a) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    "stablehlo.return"(%b) : (tensor<i1>) -> ()
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (tensor<4xi1>, tensor<2xi1>, tensor<i1>) -> tensor<4xi1>
  return %y : tensor<4xi1>
}

// The parts, steps of 4 and of 3, and the result.
// CHECK-LABEL: @fft_of_twelve
// CHECK-COUNT-4: linalg.generic
// CHECK-NOT: linalg.generic
// CHECK: complex.create
func.func @fft_of_twelve(%x: tensor<12xf32>) -> tensor<7xcomplex<f32>> {
  %y = "stablehlo.fft"(%x) {fft_length = array<i64: 12>, fft_type = #stablehlo<fft_type RFFT>} : (tensor<12xf32>) -> tensor<7xcomplex<f32>>
  return %y : tensor<7xcomplex<f32>>
}
