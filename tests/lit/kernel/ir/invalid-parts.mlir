// RUN: stairwell-opt %s --split-input-file --verify-diagnostics

func.func @reads_all_rows(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{cannot run in bands: "First" cannot give its readers a few rows at a time}}
  %y = kernel.bands of 2 along 0 -> tensor<8xf32> {
    %a = kernel.formula "First" (%i < 8) -> tensor<8xf32>[%i] schedule<algorithm = loops, loops = [[0]]> {
      %v = kernel.read %x[%i] : tensor<8xf32>
      kernel.yield %v : f32
    }
    %b = kernel.formula "Reverse" (%i < 8) -> tensor<8xf32>[%i] schedule<algorithm = loops, loops = [[0]]> {
      %v = kernel.read %a[7 - %i] : tensor<8xf32>
      kernel.yield %v : f32
    }
    kernel.keep %b : tensor<8xf32>
  }
  return %y : tensor<8xf32>
}

// -----

func.func @keeps_an_input(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{must keep another of its formulas' results}}
  %y = kernel.bands of 2 along 0 -> tensor<8xf32> {
    %a = kernel.formula "First" (%i < 8) -> tensor<8xf32>[%i] {
      %v = kernel.read %x[%i] : tensor<8xf32>
      kernel.yield %v : f32
    }
    kernel.keep %x : tensor<8xf32>
  }
  return %y : tensor<8xf32>
}

// -----

func.func @leaves_a_gap(%x: tensor<4xf32>) -> tensor<9xf32> {
  // expected-error @below {{is not covered by its parts}}
  %y = kernel.assemble %x, %x at [0] in_place [] : tensor<4xf32>, tensor<4xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// -----

func.func @sticks_out(%x: tensor<4xf32>) -> tensor<5xf32> {
  // expected-error @below {{has no room for}}
  %y = kernel.assemble %x at [2] in_place [] {fill = 0.0 : f32} : tensor<4xf32> -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// -----

func.func @joins_its_rows(%x: tensor<8xf32>) -> tensor<16xf32> {
  // expected-error @below {{"kernel.assemble" cannot give its readers a few rows at a time}}
  %y = kernel.bands of 2 along 0 -> tensor<16xf32> {
    %a = kernel.assemble %x, %x at [0] in_place [] : tensor<8xf32>, tensor<8xf32> -> tensor<16xf32>
    %b = kernel.formula "Copy" (%i < 16) -> tensor<16xf32>[%i] schedule<algorithm = loops, loops = [[0]]> {
      %v = kernel.read %a[%i] : tensor<16xf32>
      kernel.yield %v : f32
    }
    kernel.keep %b : tensor<16xf32>
  }
  return %y : tensor<16xf32>
}
