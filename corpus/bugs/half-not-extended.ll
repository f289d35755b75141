; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve -O3 %s -o -
define float @f(half %v0) {
  %v1 = fpext half %v0 to float
  ret float %v1
}
