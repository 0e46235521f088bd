// RUN: tile-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{'tile.bounds' must be a list like}}
func.func private @no_dim(memref<?xf32> {tile.bounds = [{max = 4}]})

// -----

// expected-error @below {{'tile.bounds' must be a list like}}
func.func private @misspelt(memref<?xf32> {tile.bounds = [{dim = 0, most = 4}]})

// -----

// expected-error @below {{'tile.bounds' names dimension 1, which 'memref<?xf32>' lacks}}
func.func private @past_the_rank(memref<?xf32> {tile.bounds = [{dim = 1}]})

// -----

// expected-error @below {{'tile.bounds' names dimension 0 twice}}
func.func private @twice(memref<?xf32> {tile.bounds = [{dim = 0}, {dim = 0}]})

// -----

// expected-error @below {{allows no size: none is from 9 to 15, and a multiple of 8}}
func.func private @empty(memref<?xf32> {tile.bounds = [{dim = 0, min = 9, max = 15, divisor = 8}]})

// -----

func.func @aligned() {
  // expected-error @below {{'tile.aligned'}}
  tile.launch attributes {tile.aligned = 1} {
  }
  return
}

// -----

func.func @starts_next() {
  // expected-error @below {{'tile.starts_next' must be a number of points}}
  tile.launch attributes {tile.starts_next} {
  }
  return
}

// -----

// expected-error @below {{'tile.starts_early' takes no value, and must be on a launch}}
func.func @starts_early() attributes {tile.starts_early} {
  return
}

// -----

func.func @device_in_launch() {
  tile.launch {
    // expected-error @below {{'tile.describe_device'}}
    %sms, %rate = tile.describe_device
  }
  return
}
