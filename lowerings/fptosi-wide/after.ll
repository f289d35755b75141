; Shift the significand by the exponent, and give it the sign.
define i128 @f64(double noundef %x) {
  %bits = bitcast double %x to i64
  %top = lshr i64 %bits, 52
  %field = and i64 %top, 2047
  %fraction = and i64 %bits, 4503599627370495
  %significand = or i64 %fraction, 4503599627370496
  %wide = zext i64 %significand to i128
  %exponent = zext i64 %field to i128
  %down = sub i128 1075, %exponent
  %up = sub i128 %exponent, 1075
  %small = lshr i128 %wide, %down
  %large = shl i128 %wide, %up
  %has_fraction = icmp ult i64 %field, 1075
  %size = select i1 %has_fraction, i128 %small, i128 %large
  %negative = icmp slt i64 %bits, 0
  %sign = select i1 %negative, i128 -1, i128 1
  %signed = mul i128 %size, %sign
  %below_one = icmp ult i64 %field, 1023
  %result = select i1 %below_one, i128 0, i128 %signed
  ret i128 %result
}
