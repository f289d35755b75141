; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 -O3 %s -o -
define <2 x i72> @f(ptr addrspace(5) %v0) {
  %v1 = load <2 x i36>, ptr addrspace(5) %v0, align 2
  %v2 = sext <2 x i36> %v1 to <2 x i72>
  ret <2 x i72> %v2
}
