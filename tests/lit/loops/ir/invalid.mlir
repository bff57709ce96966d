// RUN: stairwell-opt %s --split-input-file --verify-diagnostics

func.func @loop_left_out(%n: index) {
  %i, %j = krnl.define_loops 2
  // expected-error @below {{lists 1 loops, but its schedule leaves 2}}
  krnl.iterate(%i) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @loop_listed_twice(%n: index) {
  %i, %j = krnl.define_loops 2
  // expected-error @below {{lists loop #1 twice}}
  krnl.iterate(%i, %i) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @blocked_loop_listed(%n: index) {
  %i, %j = krnl.define_loops 2
  %t:2 = krnl.block %i 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  // expected-error @below {{was replaced by krnl.block}}
  krnl.iterate(%i, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @empty_tile(%n: index) {
  %i, %j = krnl.define_loops 2
  // expected-error @below {{positive}}
  %t:2 = krnl.block %i 0 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  krnl.iterate(%t#0, %t#1, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @tile_inside_out(%n: index) {
  %i, %j = krnl.define_loops 2
  %t:2 = krnl.block %i 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  // expected-error @below {{within a tile outside the loop over those tiles}}
  krnl.iterate(%t#1, %t#0, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @blocked_loop_marked(%n: index) {
  %i, %j = krnl.define_loops 2
  %t:2 = krnl.block %i 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  // expected-error @below {{krnl.block has replaced}}
  krnl.unroll %i, 2 : !krnl.loop
  krnl.iterate(%t#0, %t#1, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @no_permutation(%n: index) {
  %i, %j = krnl.define_loops 2
  // expected-error @below {{each position from 0 to 1 once}}
  krnl.permute(%i, %j) [1, 1] : !krnl.loop, !krnl.loop
  krnl.iterate(%i, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @unknown_trip_count(%n: index) {
  %i, %j = krnl.define_loops 2
  // expected-error @below {{needs a factor}}
  krnl.unroll %i : !krnl.loop
  krnl.iterate(%i, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @endless_unrolling(%n: index) {
  %i, %j = krnl.define_loops 2
  // expected-error @below {{more than 4096 times}}
  krnl.unroll %j : !krnl.loop
  krnl.iterate(%i, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @parallel_apart(%n: index) {
  %i, %j = krnl.define_loops 2
  %t:2 = krnl.block %i 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  // expected-error @below {{adjacent}}
  krnl.parallel(%t#0, %j) : !krnl.loop, !krnl.loop
  krnl.iterate(%t#0, %t#1, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @parallel_within_itself(%n: index) {
  %i, %j = krnl.define_loops 2
  %t:2 = krnl.block %i 4 : (!krnl.loop) -> (!krnl.loop, !krnl.loop)
  // expected-error @below {{two loops of one krnl.block}}
  krnl.parallel(%t#0, %t#1) : !krnl.loop, !krnl.loop
  krnl.iterate(%t#0, %t#1, %j) with (%i -> %a = 0 to %n, %j -> %b = 0 to 9000) {}
  return
}

// -----

func.func @parallel_sum(%zero: f32) {
  %i = krnl.define_loops 1
  // expected-error @below {{carries values}}
  krnl.parallel(%i) : !krnl.loop
  %r = krnl.iterate(%i) with (%i -> %a = 0 to 4) iter_args(%sum = %zero) -> (f32) {
    krnl.yield %sum : f32
  }
  return
}

// -----

func.func @beyond_the_pool(%pool: memref<16xi8>) {
  %offset = arith.constant 4 : i64
  // expected-error @below {{takes 16 bytes at offset 4 of a pool of 16}}
  %a = "krnl.getref"(%pool, %offset) : (memref<16xi8>, i64) -> memref<4xf32>
  return
}

// -----

// expected-error @below {{'abacus' is not a known CPU}}
module attributes {krnl.cpu = "abacus"} {
  %i = krnl.define_loops 1
}
