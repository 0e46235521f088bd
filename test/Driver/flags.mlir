// A constant of `i1` may be printed with a byte for each element, or with a bit.
// RUN: tile-run %s --device sim --save 0=%t.0.npy --save 1=%t.1.npy
// RUN: tile-distance %t.0.npy --from %t.1.npy --at-most 0

!flags = tensor<3x7xi1>
!numbers = tensor<3x7xf32>
func.func @main() -> (!numbers, !numbers) {
  %bytes = arith.constant dense<"0x010000010101000001010001000101000100000101"> : tensor<3x7xi1>
  %bits = arith.constant dense<"0x396B19"> : tensor<3x7xi1>
  %first = arith.uitofp %bytes : !flags to !numbers
  %second = arith.uitofp %bits : !flags to !numbers
  return %first, %second : !numbers, !numbers
}
