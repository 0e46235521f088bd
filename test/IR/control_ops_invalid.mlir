// RUN: tile-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{asks for 100 threads; use a multiple of 32, up to 1024}}
tile.launch attributes {threads = 100} {}

// -----
// expected-error @below {{asks for 2048 threads}}
tile.launch attributes {threads = 2048} {}

// -----
// expected-error @below {{has no attribute 'warp_specialise'; it takes}}
tile.launch attributes {warp_specialise = true} {}

// -----
// expected-error @below {{attribute 'persistent' failed to satisfy constraint}}
tile.launch attributes {persistent = 3} {}

// -----
// expected-error @below {{has a cluster of rank 2, but a grid of rank 1}}
tile.launch (%i) to (8) step (1) attributes {cluster = [2, 1]} {}

// -----
// expected-error @below {{needs a cluster of 1 to 8 blocks, but has [4, 4]}}
tile.launch (%i, %j) to (8, 8) step (1, 1) attributes {cluster = [4, 4]} {}

// -----
// expected-error @below {{needs a 'group' from 1 to 65536, but has 0}}
tile.launch attributes {group = 0} {}

// -----
// expected-error @below {{needs 'teams' from 1 to 3, but has 4}}
tile.launch attributes {teams = 4} {}

// -----
// expected-error @below {{positive}}
tile.launch (%i) to (8) step (0) {}

// -----
// expected-error @below {{has 4 dimensions, but a grid has at most 3}}
tile.launch (%i, %j, %k, %l) to (1, 1, 1, 1) step (1, 1, 1, 1) {}

// -----
// expected-error @below {{for each}}
tile.launch (%i, %j) to (8) step (1) {}

// -----
// expected-note @below {{inside this launch}}
tile.launch {
  // expected-error @below {{cannot be nested; use a loop, or another grid dimension}}
  tile.launch {}
}

// -----
func.func @selected(%which: i1) {
  tile.launch {
    %a = tile.alloc : !tile.shared<8xf32>
    // expected-error @below {{cannot give a shared tile; use the 'tile.alloc' itself}}
    %b = arith.select %which, %a, %a : !tile.shared<8xf32>
  }
  return
}

// -----
tile.launch {
  %a = tile.alloc : !tile.shared<8xf32>
  // expected-error @below {{cannot give a shared tile}}
  %b = tile.pipeline %k = 0 to 4 step 1 iter_args(%t = %a) -> (!tile.shared<8xf32>) {
    tile.yield %t : !tile.shared<8xf32>
  }
}

// -----
// expected-error @below {{has the step -1, but it must be positive}}
tile.pipeline %k = 4 to 0 step -1 {}

// -----
// expected-error @below {{asks for 33 stages; use 1 to 32}}
tile.pipeline %k = 0 to 4 step 1 stages(33) {}

// -----
func.func @wrong_yield(%x: f32) {
  // expected-error @below {{yielded value have different type}}
  %r = tile.pipeline %k = 0 to 4 step 1 iter_args(%a = %x) -> (f32) {
    tile.yield %k : index
  }
  return
}

// -----
// expected-error @below {{needs an index, two bounds and a step}}
"tile.pipeline"() <{static_range = array<i64: 0, 4>, operandSegmentSizes = array<i32: 0, 0>}> ({
^bb0(%k: index):
  tile.yield
}) : () -> ()

// -----
// expected-error @below {{has a list whose literals and values do not match}}
tile.pipeline %k = 0 to -9223372036854775808 step 1 {}
