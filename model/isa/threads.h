// The dynamic models of thread-local storage, in which __tls_get_addr gives the address.
#pragma once

#include "model/isa/act.h"

// The linker's entry that leads to this address. What it holds means nothing to other code.
Term thread_entry(Act *a, const char *name, Term address);
// What __tls_get_addr makes of one.
Term thread_address(Processor *p, Term entry);
