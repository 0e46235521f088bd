// Routing for a mixture of experts: each token takes the `top` experts with the
// largest logits, and the choices are sorted by expert, and then by token.
//
// Each expert's rows are padded to a multiple of `rows`. Tokens gets the token of each
// row and Experts the expert of each `rows` rows, or -1; so Tokens needs room for
// top·tokens + experts·(rows - 1). Rows and Weights get the row and the softmax weight
// of each choice, token by token. The logits must be finite.
tile.param @experts = 64
tile.param @top = 8
tile.param @rows = 128
tile.param @tokens = 32 choices [16, 32, 64]

!logits = memref<?x?xf32, #tile.shape<?, experts>>
!table = memref<?x?xi32, #tile.shape<?, experts>>
!list = memref<?xi32>
!floats = tensor<?x?xf32, #tile.shape<tokens, experts>>
!integers = tensor<?x?xi32, #tile.shape<tokens, experts>>
!mask = tensor<?x?xi1, #tile.shape<tokens, experts>>
!token_floats = tensor<?xf32, #tile.shape<tokens>>
!token_integers = tensor<?xi32, #tile.shape<tokens>>
!counts = tensor<?xi32, #tile.shape<experts>>
!all_floats = tensor<?xf32, #tile.shape<tokens * experts>>
!all_integers = tensor<?xi32, #tile.shape<tokens * experts>>
!any = tensor<?x?xi32, #tile.shape<m, n>>

// Each element's row, counted from %first.
func.func private @number_rows(%first: index) -> !any {
  %m = tile.constant m : index
  %n = tile.constant n : index
  %first32 = arith.index_cast %first : index to i32
  %firsts = tensor.splat %first32[%m, %n] : !any
  %i = tile.iota dim 0 : !any
  %numbers = arith.addi %firsts, %i : !any
  return %numbers : !any
}

// Where Rows and Weights hold each choice, or -1 for an expert that was not chosen.
func.func private @number_choices(%t: index, %ranks: !integers) -> !all_integers {
  %zero = tile.constant 0 : !integers
  %none = tile.constant -1 : !integers
  %top = tile.constant top : !integers
  %token = tile.call @number_rows(%t) : (index) -> !integers
  %first = arith.muli %token, %top : !integers
  %place = arith.addi %first, %ranks : !integers
  %is_chosen = arith.cmpi sge, %ranks, %zero : !integers
  %places = arith.select %is_chosen, %place, %none : !mask, !integers
  %flat = tile.reshape %places : !integers to !all_integers
  return %flat : !all_integers
}

func.func @moe_route(%Logits: !logits, %Tokens: !list, %Experts: !list, %Rows: !list,
                     %Weights: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %top = tile.constant top : index
  %tokens = tile.constant tokens : index
  %experts = tile.constant experts : index
  %T = memref.dim %Logits, %c0 : !logits
  %R = memref.dim %Tokens, %c0 : !list
  %G = memref.dim %Experts, %c0 : !list
  %blocks = arith.ceildivui %T, %tokens : index
  %all_tokens = arith.muli %blocks, %tokens : index
  // Each token's rank for each expert, or -1, and how often each block chose each.
  %Ranks = memref.alloc(%T, %experts) : !table
  %Counts = memref.alloc(%blocks, %experts) : !table

  tile.launch (%t) to (%T) step (%tokens) {
    %logits = tile.load %Logits[%t, 0] : !logits to !floats
    %expert = tile.iota dim 1 : !integers
    %none = tile.constant -1 : !integers
    %taken = tile.constant -inf : !floats
    %rest, %ranks = scf.for %k = %c0 to %top step %c1
        iter_args(%left = %logits, %so_far = %none) -> (!floats, !integers) {
      %best, %at = tile.fold %left, %expert dim 1 commutative
          : !floats, !integers to !token_floats, !token_integers
          combine (%a: f32, %i: i32, %b: f32, %j: i32) {
        %more = arith.cmpf ogt, %b, %a : f32
        %same = arith.cmpf oeq, %b, %a : f32
        %earlier = arith.cmpi slt, %j, %i : i32
        %wins = arith.select %same, %earlier, %more : i1
        %value = arith.select %wins, %b, %a : f32
        %index = arith.select %wins, %j, %i : i32
        tile.yield %value, %index : f32, i32
      }
      %ats = tile.broadcast %at dim 1 : !token_integers to !integers
      %is_best = arith.cmpi eq, %expert, %ats : !integers
      %k32 = arith.index_cast %k : index to i32
      %rank = tensor.splat %k32[%tokens, %experts] : !integers
      %next_left = arith.select %is_best, %taken, %left : !mask, !floats
      %next_ranks = arith.select %is_best, %rank, %so_far : !mask, !integers
      scf.yield %next_left, %next_ranks : !floats, !integers
    }
    tile.store %ranks, %Ranks[%t, 0] : !integers to !table

    %is_chosen = arith.cmpi ne, %ranks, %none : !integers
    %chosen = arith.select %is_chosen, %logits, %taken : !mask, !floats
    %max = tile.reduce max %chosen dim 1 : !floats to !token_floats
    %maxes = tile.broadcast %max dim 1 : !token_floats to !floats
    %shifted = arith.subf %chosen, %maxes : !floats
    %e = math.exp %shifted fastmath<afn> : !floats
    %sum = tile.reduce add %e dim 1 : !floats to !token_floats
    %sums = tile.broadcast %sum dim 1 : !token_floats to !floats
    %weights = arith.divf %e, %sums fastmath<afn> : !floats
    %all_weights = tile.reshape %weights : !floats to !all_floats
    %places = tile.call @number_choices(%t, %ranks) : (index, !integers) -> !all_integers
    tile.store %all_weights, %Weights[0] rows(%places : !all_integers) : !all_floats to memref<?xf32>

    %T32 = arith.index_cast %T : index to i32
    %limit = tensor.splat %T32[%tokens, %experts] : !integers
    %token = tile.call @number_rows(%t) : (index) -> !integers
    %is_real = arith.cmpi slt, %token, %limit : !integers
    %counted = arith.andi %is_chosen, %is_real : !mask
    %ones = arith.extui %counted : !mask to !integers
    %count = tile.reduce add %ones dim 0 : !integers to !counts
    %block = arith.divui %t, %tokens : index
    tile.store %count, %Counts[%block, 0] : !counts to !table

    %nobody = tile.constant -1 : !token_integers
    scf.for %row = %t to %R step %all_tokens {
      tile.store %nobody, %Tokens[%row] : !token_integers to !list
    }
  }

  tile.launch (%t) to (%T) step (%tokens) attributes {dependent_launch = true} {
    %c-1 = arith.constant -1 : i32
    %ranks = tile.load %Ranks[%t, 0] pad %c-1 : !table to !integers

    // How often each expert was chosen in all, and by the blocks before this one.
    %block = arith.divui %t, %tokens : index
    %zero = tile.constant 0 : !integers
    %all, %earlier = scf.for %b = %c0 to %blocks step %tokens
        iter_args(%all_so_far = %zero, %earlier_so_far = %zero) -> (!integers, !integers) {
      %some = tile.load %Counts[%b, 0] : !table to !integers
      %before = tile.load %Counts[%b, 0] until [%block, %experts] : !table to !integers
      %next_all = arith.addi %all_so_far, %some : !integers
      %next_earlier = arith.addi %earlier_so_far, %before : !integers
      scf.yield %next_all, %next_earlier : !integers, !integers
    }
    %total = tile.reduce add %all dim 0 : !integers to !counts
    %skipped = tile.reduce add %earlier dim 0 : !integers to !counts
    %rows = tile.constant rows : !counts
    %groups = arith.ceildivui %total, %rows : !counts
    %group_end = tile.scan %groups dim 0 : !counts combine (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      tile.yield %sum : i32
    }
    %group_start = arith.subi %group_end, %groups : !counts
    %start = arith.muli %group_start, %rows : !counts
    %own_start = arith.addi %start, %skipped : !counts

    %is_chosen = arith.cmpi sge, %ranks, %zero : !integers
    %ones = arith.extui %is_chosen : !mask to !integers
    %up_to = tile.scan %ones dim 0 : !integers combine (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      tile.yield %sum : i32
    }
    %none = tile.constant -1 : !integers
    %own_starts = tile.broadcast %own_start dim 0 : !counts to !integers
    %after = arith.addi %own_starts, %up_to : !integers
    %row = arith.addi %after, %none : !integers
    %row_or_none = arith.select %is_chosen, %row, %none : !mask, !integers
    %all_rows = tile.reshape %row_or_none : !integers to !all_integers
    %token = tile.call @number_rows(%t) : (index) -> !integers
    %owners = tile.reshape %token : !integers to !all_integers
    %places = tile.call @number_choices(%t, %ranks) : (index, !integers) -> !all_integers
    tile.store %owners, %Tokens[0] rows(%all_rows : !all_integers) : !all_integers to !list
    tile.store %all_rows, %Rows[0] rows(%places : !all_integers) : !all_integers to !list

    // A group's expert is the number of those that end at or before it.
    %ends = tile.broadcast %group_end dim 0 : !counts to !integers
    scf.for %g = %t to %G step %all_tokens {
      %group = tile.call @number_rows(%g) : (index) -> !integers
      %is_past = arith.cmpi sge, %group, %ends : !integers
      %past = arith.extui %is_past : !mask to !integers
      %owner = tile.reduce add %past dim 1 : !integers to !token_integers
      %last = tile.constant experts : !token_integers
      %nobody = tile.constant -1 : !token_integers
      %is_used = arith.cmpi slt, %owner, %last : !token_integers
      %result = arith.select %is_used, %owner, %nobody : tensor<?xi1, #tile.shape<tokens>>, !token_integers
      tile.store %result, %Experts[%g] : !token_integers to !list
    }
  }
  memref.dealloc %Ranks : !table
  memref.dealloc %Counts : !table
  return
}
