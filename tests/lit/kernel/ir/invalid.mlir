// RUN: stairwell-opt %s --split-input-file --verify-diagnostics

func.func @part_of_the_result(%x: tensor<8xf32>) {
  // expected-error @below {{needs an index that runs once over all of axis 0}}
  %y = kernel.formula "Copy" (%i < 4) -> tensor<8xf32>[%i] {
    %element = kernel.read %x[%i] : tensor<8xf32>
    kernel.yield %element : f32
  }
  return
}

// -----

func.func @dimension_that_is_not_folded(%x: tensor<8x4xf32>) {
  // expected-error @below {{must use dimension 1 in exactly one index}}
  %y = kernel.formula "Copy" (%i < 8, %j < 4) -> tensor<8xf32>[%i] {
    %element = kernel.read %x[%i, %j] : tensor<8x4xf32>
    kernel.yield %element : f32
  }
  return
}

// -----

func.func @side_effect(%x: memref<8xf32>) {
  %y = kernel.formula "Copy" (%i < 8) -> tensor<8xf32>[%i] {
    // expected-error @below {{cannot be in a formula, since it has regions or side effects}}
    %element = memref.load %x[%i] : memref<8xf32>
    kernel.yield %element : f32
  }
  return
}

// -----

func.func @read_beyond_the_end(%x: tensor<8xf32>) {
  %y = kernel.formula "Shift" (%i < 8) -> tensor<8xf32>[%i] {
    // expected-error @below {{reads index 8 of axis 0, which has 8 elements}}
    %element = kernel.read %x[%i + 1] : tensor<8xf32>
    kernel.yield %element : f32
  }
  return
}

// -----

func.func @threads_in_a_sum(%x: tensor<8x4xf32>) {
  // expected-error @below {{threads can share only loops that nothing is folded over}}
  %y = kernel.formula "Sum" (%i < 8, %k < 4) -> tensor<8xf32>[%i]
      schedule<algorithm = loops, loops = [[0], [1]], parallel = 2> {
    %element = kernel.read %x[%i, %k] : tensor<8x4xf32>
    %sum = kernel.fold addf %element over(%k) : f32
    kernel.yield %sum : f32
  }
  return
}

// -----

func.func @loop_left_out(%x: tensor<8x4xf32>) {
  // expected-error @below {{its loops must hold each of the 2 dimensions once}}
  %y = kernel.formula "Copy" (%i < 8, %j < 4) -> tensor<8x4xf32>[%i, %j] schedule<algorithm = loops, loops = [[1]]> {
    %element = kernel.read %x[%i, %j] : tensor<8x4xf32>
    kernel.yield %element : f32
  }
  return
}

// -----

func.func @microkernel_of_other_types(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>) {
  // expected-error @below {{there is no microkernel 'f64' for the types of its dot}}
  %y = kernel.formula "MatMul" (%i < 6, %j < 8, %k < 4) -> tensor<6x8xf32>[%i, %j]
      schedule<algorithm = product_by_rows, microkernel = "f64", tile = [3, 8]> {
    %left = kernel.read %a[%i, %k] : tensor<6x4xf32>
    %right = kernel.read %b[%k, %j] : tensor<4x8xf32>
    %sum = kernel.dot %left, %right over(%k) : f32
    kernel.yield %sum : f32
  }
  return
}
