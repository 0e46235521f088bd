// RUN: %after_form_rings %s --split-input-file --verify-diagnostics

func.func @teams_with_no_producer(%A: memref<?xf32>, %n: index) {
  // expected-error @below {{'teams' needs a persistent launch with a producer}}
  tile.launch (%i) to (%n) step (64) attributes {teams = 2, warp_specialize = false} {
    %a = tile.alloc : !tile.shared<64xf32>
    tile.copy %A[%i], %a : memref<?xf32> to !tile.shared<64xf32>
  }
  return
}

// -----
func.func @teams_with_scratch(%A: memref<?xf32>, %n: index) {
  tile.launch (%i) to (%n) step (64) attributes {teams = 2} {
    %a = tile.alloc : !tile.shared<64xf32>
    // expected-error @below {{with 'teams', every shared tile must be one that the producer fills}}
    %scratch = tile.alloc : !tile.shared<64xf32>
    tile.copy %A[%i], %a : memref<?xf32> to !tile.shared<64xf32>
    %x = tile.load %a : !tile.shared<64xf32> to tensor<64xf32>
    tile.store %x, %scratch : tensor<64xf32> to !tile.shared<64xf32>
  }
  return
}
