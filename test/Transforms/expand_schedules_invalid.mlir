// The verifier trusts no planner.
// RUN: tile-opt %s --tile-expand-schedules --split-input-file --verify-diagnostics

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @unplanned(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-error @below {{has no step; run --tile-plan-schedules}}
        %f = tile.async_gemm %a, %a : !shared, !shared -> !future
        %x = tile.await pending 0 for %f : !future -> !half
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @no_await(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-error @below {{needs a 'tile.await' of its own}}
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<>} : !shared, !shared -> !future
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @await_first(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-note @below {{this one, of the same trip}}
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<order = 1>} : !shared, !shared -> !future
        // expected-error @below {{is scheduled before an op that it depends on}}
        %x = tile.await pending 0 for %f {tile.step = #tile.step<>} : !future -> !half
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @operand_overwritten(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<>} : !shared, !shared -> !future
        // expected-note @below {{this one, of the same trip}}
        %x = tile.await pending 0 for %f {tile.step = #tile.step<order = 2>} : !future -> !half
        %one = arith.constant dense<1.0> : !half
        // expected-error @below {{is scheduled before an op that it depends on}}
        tile.store %one, %a {tile.step = #tile.step<order = 1>} : !half to !shared
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @overwritten_by_next_trip(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        %one = arith.constant dense<1.0> : !half
        // expected-error @below {{is scheduled before an op that it depends on}}
        tile.store %one, %a {tile.step = #tile.step<>} : !half to !shared
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<stage = 1, order = 1>} : !shared, !shared -> !future
        // expected-note @below {{this one, of an earlier trip}}
        %x = tile.await pending 0 for %f {tile.step = #tile.step<stage = 1, order = 2>} : !future -> !half
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @third_stage(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<>} : !shared, !shared -> !future
        // expected-error @below {{must be in a stage from 0 to 1}}
        %x = tile.await pending 0 for %f {tile.step = #tile.step<stage = 2, order = 1>} : !future -> !half
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @late_without_loop(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      %f = tile.async_gemm %a, %a {tile.step = #tile.step<>} : !shared, !shared -> !future
      // expected-error @below {{cannot be in a late stage: it is in no loop}}
      %x = tile.await pending 0 for %f {tile.step = #tile.step<stage = 1, order = 1>} : !future -> !half
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @product_in_flight(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-error @below {{must be awaited in its own stage}}
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<order = 1>} : !shared, !shared -> !future
        %x = tile.await pending 0 for %f {tile.step = #tile.step<stage = 1>} : !future -> !half
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
!future = !tile.future<!half>
func.func @turn_of_one(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-error @below {{can take a turn only in a loop, among the warpgroups of one team}}
        %f = tile.async_gemm %a, %a {tile.step = #tile.step<turn = true>} : !shared, !shared -> !future
        %x = tile.await pending 0 for %f {tile.step = #tile.step<order = 1>} : !future -> !half
      }
    }
  }
  return
}

// -----
func.func @only_slot_held(%n: index) {
  tile.kernel asynchronous attributes {threads = 128, helpers = array<i64: 1>, helper_threads = 32} {
    %ring = tile.ring depth 1 {early}
    tile.grid {
      scf.for %k = %n to %n step %n {
        %i = tile.acquire %ring {tile.step = #tile.step<role = 1>}
        tile.commit %ring {tile.step = #tile.step<role = 1>}
        // expected-error @below {{is scheduled before an op that it depends on}}
        %j = tile.wait %ring {tile.step = #tile.step<>}
        // expected-note @below {{this one, of an earlier trip}}
        tile.release %ring {tile.step = #tile.step<stage = 1, order = 1>}
      }
    }
  }
  return
}

// -----
func.func @fill_in_place(%n: index) {
  tile.kernel asynchronous attributes {threads = 128} {
    %ring = tile.ring depth 2 {early}
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-error @below {{needs a helper's role, or a negative stage}}
        %i = tile.acquire %ring {tile.step = #tile.step<>}
        tile.commit %ring
      }
    }
  }
  return
}

// -----
func.func @no_such_role(%n: index) {
  tile.kernel asynchronous attributes {threads = 128, helpers = array<i64: 1>, helper_threads = 32} {
    %ring = tile.ring depth 2 {early}
    tile.grid {
      scf.for %k = %n to %n step %n {
        // expected-error @below {{cannot have role 2 in a kernel with 1 helpers}}
        %i = tile.acquire %ring {tile.step = #tile.step<role = 2>}
      }
    }
  }
  return
}

// -----
func.func @two_writers(%n: index) {
  tile.kernel asynchronous attributes {threads = 128, helpers = array<i64: 1>, helper_threads = 32} {
    %ring = tile.ring depth 2 {early}
    tile.grid {
      scf.for %k = %n to %n step %n {
        %i = tile.acquire %ring {tile.step = #tile.step<role = 1>}
        // expected-error @below {{is not in the role of the other ops on its side of the ring}}
        tile.commit %ring
      }
    }
  }
  return
}

// -----
!shared = !tile.shared<64x64xf16, #tile.panels<strides = [128, 2], minor = 1, width = 64, panel_stride = 8192, swizzle = 128>>
!half = tensor<64x64xf16, #tile.threads<4:d1*2, 8:d0*1, 4:d0*16>>
func.func @helper_with_tile(%n: index) {
  tile.kernel asynchronous attributes {threads = 128, helpers = array<i64: 1>, helper_threads = 32} {
    %a = tile.buffer : !shared
    tile.grid {
      scf.for %k = %n to %n step %n {
        %one = arith.constant dense<1.0> : !half
        // expected-error @below {{takes a register tile, which role 1 cannot hold}}
        tile.store %one, %a {tile.step = #tile.step<role = 1>} : !half to !shared
      }
    }
  }
  return
}
