// RUN: %after_form_kernels %s --split-input-file --verify-diagnostics

func.func @escapes() -> !tile.shared<8xf32> {
  // expected-error @below {{'tile.alloc' must be inside a 'tile.launch'}}
  %a = tile.alloc : !tile.shared<8xf32>
  return %a : !tile.shared<8xf32>
}

// -----
func.func @outlives_its_launch(%A: memref<8xf32>) {
  // expected-error @below {{a tile cannot enter a launch from the host; make it inside the launch}}
  %a = tile.alloc : !tile.shared<8xf32>
  // expected-note @below {{used in this launch}}
  tile.launch {
    tile.copy %A[0], %a : memref<8xf32> to !tile.shared<8xf32>
  }
  return
}

// -----
// expected-error @below {{a tile cannot enter a launch from the host}}
func.func @tile_argument(%x: tensor<8xf32>, %A: memref<8xf32>) {
  // expected-note @below {{used in this launch}}
  tile.launch {
    tile.store %x, %A[0] : tensor<8xf32> to memref<8xf32>
  }
  return
}

// -----
func.func private @helper()
tile.launch {
  // expected-error @below {{'func.call' cannot run in a launch; inline the call first}}
  func.call @helper() : () -> ()
}

// -----
func.func @scalar_store(%x: f32, %A: memref<f32>) {
  tile.launch {
    // expected-error @below {{'memref.store' cannot run in a launch; use tile, arith and math ops}}
    memref.store %x, %A[] : memref<f32>
  }
  return
}

// -----
func.func @selects_a_memref(%which: i1, %A: memref<8xf32>, %B: memref<8xf32>) {
  tile.launch {
    // expected-error @below {{a launch cannot compute a memref; make the view on the host}}
    %C = arith.select %which, %A, %B : memref<8xf32>
  }
  return
}

// -----
tile.launch {
  // expected-error @below {{a launch cannot hold 'tensor<8xi2>'}}
  %x = arith.constant dense<1> : tensor<8xi2>
}

// -----
func.func @unknown_dimension(%A: memref<?x?xf32>, %dim: index) {
  tile.launch {
    // expected-error @below {{'memref.dim' in a launch needs a constant dimension}}
    %n = memref.dim %A, %dim : memref<?x?xf32>
  }
  return
}

// -----
tile.launch {
  // expected-error @below {{a constant tile must be dense}}
  %x = arith.constant sparse<[[0]], [1.0]> : tensor<8xf32>
}

// -----
// expected-error @below {{the teams have 1536 threads, but a block has at most 1024}}
tile.launch attributes {threads = 512, teams = 3} {}

// -----
func.func @too_deep(%c: i1) {
  tile.launch {
    scf.if %c { scf.if %c { scf.if %c { scf.if %c { scf.if %c { scf.if %c {
    scf.if %c { scf.if %c { scf.if %c { scf.if %c { scf.if %c { scf.if %c {
    scf.if %c { scf.if %c { scf.if %c { scf.if %c { scf.if %c {
      // expected-error @below {{a launch may nest at most 16 loops and branches}}
      tile.tma_store_wait
    }}}}}}}}}}}}}}}}}
  }
  return
}
