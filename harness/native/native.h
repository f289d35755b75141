// Compiles generated C for this machine and loads it.
#pragma once

// The NativeBuilder of smt/decide/decide.h. It needs clang on PATH, and gives NULL without it. The
// caller closes the handle with dlclose.
void *native_build(const char *source, double deadline);
