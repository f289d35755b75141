; RUN: llc -mtriple=amdgcn -mcpu=tonga %s -o -
define i8 @f(<3 x i8> addrspace(1)* noundef %p) {
  %v = load <3 x i8>, <3 x i8> addrspace(1)* %p, align 1
  %a = extractelement <3 x i8> %v, i32 0
  %b = extractelement <3 x i8> %v, i32 1
  %r = xor i8 %a, %b
  ret i8 %r
}
