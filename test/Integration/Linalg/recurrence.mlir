// A loop on tensors that indexes by a counter which it carries, as lax.scan exports one.
// RUN: %check %s --integers --arg 5x2x64 --arg 2x64 --arg 64x64

!state = tensor<2x64xi32>

func.func @recur(%steps: tensor<5x2x64xi32>, %first: !state, %weights: tensor<64x64xi32>) -> !state {
  %start = arith.constant dense<0> : tensor<i32>
  %one = arith.constant dense<1> : tensor<i32>
  %end = arith.constant 5 : i32
  %last:2 = scf.while (%counter = %start, %state = %first) : (tensor<i32>, !state) -> (tensor<i32>, !state) {
    %count = tensor.extract %counter[] : tensor<i32>
    %goes_on = arith.cmpi slt, %count, %end : i32
    scf.condition(%goes_on) %counter, %state : tensor<i32>, !state
  } do {
  ^bb0(%counter: tensor<i32>, %state: !state):
    %count = tensor.extract %counter[] : tensor<i32>
    %index = arith.index_cast %count : i32 to index
    %input = tensor.extract_slice %steps[%index, 0, 0] [1, 2, 64] [1, 1, 1] : tensor<5x2x64xi32> to !state
    %next = linalg.matmul ins(%state, %weights : !state, tensor<64x64xi32>) outs(%input : !state) -> !state
    %more = arith.addi %counter, %one : tensor<i32>
    scf.yield %more, %next : tensor<i32>, !state
  }
  return %last#1 : !state
}
