// RUN: tile-opt %s --split-input-file --verify-diagnostics

// -----
tile.kernel sequential attributes {threads = 128} {
  // expected-error @below {{has no place in a kernel whose form is 'sequential'}}
  %ring = tile.ring depth 2
}

// -----
tile.kernel laid_out attributes {threads = 128} {
  // expected-error @below {{makes a shared tile with no layout in a kernel whose form is 'laid_out'}}
  %a = tile.alloc : !tile.shared<64xf32>
}

// -----
tile.kernel laid_out attributes {threads = 128} {
  // expected-error @below {{makes a register tile with no layout in a kernel whose form is 'laid_out'}}
  %x = arith.constant dense<0.0> : tensor<128xf32>
}

// -----
tile.kernel laid_out attributes {threads = 128} {
  // expected-error @below {{makes a tile that is laid out for another number of threads in a kernel whose form is 'laid_out'}}
  %x = arith.constant dense<0.0> : tensor<128xf32, #tile.threads<32:d0*1>>
}

// -----
tile.kernel asynchronous attributes {threads = 128} {
  // expected-error @below {{has no place in a kernel whose form is 'asynchronous'}}
  tile.take_turn
}

// -----
tile.kernel scheduled attributes {threads = 128} {
  // expected-error @below {{has no place in a kernel whose form is 'scheduled'}}
  tile.sync
}

// -----
tile.kernel synchronized attributes {threads = 128} {
  // expected-error @below {{has no offset in a kernel whose form is 'synchronized'}}
  %ring = tile.ring depth 2
}

// -----
tile.kernel lowered attributes {threads = 128} {
  // expected-error @below {{has no place in a kernel whose form is 'lowered'}}
  tile.proxy_fence
}

// -----
tile.kernel distributed attributes {threads = 128} {
  // expected-error @below {{makes a tile in a kernel whose form is 'distributed'}}
  %x = arith.constant dense<0.0> : tensor<128xf32, #tile.threads<128:d0*1>>
}
