// The cross-entropy of each row of logits with its label. The row is replaced by the
// loss's gradient: its softmax, less 1 at the label. A label outside the row leaves its
// loss as it was.
//
// Several blocks share a row, so that most of it stays on chip for their second pass. Each
// then has only a few trips, and gains more from a light block than from a pipeline.
tile.param @parts = 8 choices [1, 2, 3, 4, 6, 8]
tile.param @run = 4096 choices [2048, 4096, 8192]

!matrix = memref<?x?xbf16>
!narrow = tensor<1x?xbf16, #tile.shape<run>>
!wide = tensor<1x?xf32, #tile.shape<run>>
!indices = tensor<1x?xi32, #tile.shape<run>>
!mask = tensor<1x?xi1, #tile.shape<run>>
!one = tensor<1xf32>

// exp(x - shift), with one fused multiply-add for each element.
func.func private @exp_less(%x: !wide, %shift: !one) -> !wide {
  %log2e = tile.constant 1.44269504 : !wide
  %shifts = tile.broadcast %shift dim 1 : !one to !wide
  %scaled_shifts = arith.mulf %shifts, %log2e : !wide
  %scaled = arith.mulf %x, %log2e fastmath<contract> : !wide
  %exponent = arith.subf %scaled, %scaled_shifts fastmath<contract> : !wide
  %e = math.exp2 %exponent fastmath<afn> : !wide
  return %e : !wide
}

// A sum of exponentials, once its shift has grown.
func.func private @rescale(%sum: !one, %shift: !one, %new_shift: !one) -> !one {
  %drop = arith.subf %shift, %new_shift : !one
  %decay = math.exp %drop fastmath<afn> : !one
  %rescaled = arith.mulf %sum, %decay fastmath<contract, reassoc> : !one
  return %rescaled : !one
}

func.func @cross_entropy(%X: !matrix, %Labels: memref<?xi32>, %Loss: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %parts = tile.constant parts : index
  %run = tile.constant run : index
  %M = memref.dim %X, %c0 : !matrix
  %N = memref.dim %X, %c1 : !matrix
  tile.launch (%m) to (%M) step (1) {
    %label32 = memref.load %Labels[%m] : memref<?xi32>
    %label = arith.index_cast %label32 : i32 to index

    %max, %sum = tile.split (%begin, %end) = 0 to %N step %run parts %parts -> (!one, !one) {
      %hidden = tile.constant -inf : bf16
      // Finite, since a part may be empty.
      %max0 = arith.constant dense<-1.0e30> : !one
      %sum0 = arith.constant dense<0.0> : !one
      %own:2 = scf.for %n = %begin to %end step %run
          iter_args(%old_max = %max0, %old_sum = %sum0) -> (!one, !one) {
        %x16 = tile.load %X[%m, %n] pad %hidden : !matrix to !narrow
        %x = arith.extf %x16 : !narrow to !wide
        %run_max = tile.reduce max %x dim 1 : !wide to !one
        %new_max = arith.maxnumf %old_max, %run_max : !one
        %e = func.call @exp_less(%x, %new_max) : (!wide, !one) -> !wide
        %run_sum = tile.reduce add %e dim 1 : !wide to !one
        %kept = func.call @rescale(%old_sum, %old_max, %new_max) : (!one, !one, !one) -> !one
        %new_sum = arith.addf %kept, %run_sum fastmath<contract, reassoc> : !one
        scf.yield %new_max, %new_sum : !one, !one
      }
      tile.yield %own#0, %own#1 : !one, !one
    } combine (%max_a: !one, %sum_a: !one, %max_b: !one, %sum_b: !one) {
      %larger = arith.maxnumf %max_a, %max_b : !one
      %a = func.call @rescale(%sum_a, %max_a, %larger) : (!one, !one, !one) -> !one
      %b = func.call @rescale(%sum_b, %max_b, %larger) : (!one, !one, !one) -> !one
      %both = arith.addf %a, %b : !one
      tile.yield %larger, %both : !one, !one
    }
    %log_sum = math.log %sum fastmath<afn> : !one
    %log_total = arith.addf %max, %log_sum : !one

    tile.split (%begin, %end) = 0 to %N step %run parts %parts {
      // The part that has the label's logit gives the loss.
      %is_reached = arith.cmpi sge, %label, %begin : index
      %is_within = arith.cmpi slt, %label, %end : index
      %has_label = arith.andi %is_reached, %is_within : i1
      scf.if %has_label {
        %logit16 = tile.load %X[%m, %label] : !matrix to tensor<1xbf16>
        %logit = arith.extf %logit16 : tensor<1xbf16> to !one
        %loss = arith.subf %log_total, %logit : !one
        tile.store %loss, %Loss[%m] : !one to memref<?xf32>
      }
      scf.for %n = %begin to %end step %run {
        %x16 = tile.load %X[%m, %n] {evict = "first"} : !matrix to !narrow
        %x = arith.extf %x16 : !narrow to !wide
        %p = func.call @exp_less(%x, %log_total) : (!wide, !one) -> !wide
        %place = arith.subi %label, %n : index
        %place32 = arith.index_cast %place : index to i32
        %places = tensor.splat %place32[%run] : !indices
        %j = tile.iota dim 1 : !indices
        %is_label = arith.cmpi eq, %j, %places : !indices
        %ones = tile.constant 1.0 : !wide
        %less = arith.subf %p, %ones : !wide
        %gradient = arith.select %is_label, %less, %p : !mask, !wide
        %out = arith.truncf %gradient : !wide to !narrow
        tile.store %out, %X[%m, %n] {evict = "first"} : !narrow to !matrix
      }
    }
  }
  return
}
