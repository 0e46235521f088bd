// It names as few dialects as it can, and has sizes to check and a temporary.
func.func @chain(%a: tensor<?x64xf16>, %b: tensor<64x64xf16>, %c: tensor<?x64xf16>)
    -> tensor<?x64xf16> {
  %ab = linalg.matmul ins(%a, %b : tensor<?x64xf16>, tensor<64x64xf16>)
      outs(%c : tensor<?x64xf16>) -> tensor<?x64xf16>
  %y = linalg.softmax dimension(0) ins(%ab : tensor<?x64xf16>)
      outs(%c : tensor<?x64xf16>) -> tensor<?x64xf16>
  return %y : tensor<?x64xf16>
}
