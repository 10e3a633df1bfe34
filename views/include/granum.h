/* Granum: kernels in ordinary C that run on CPUs and GPUs. This is the one header to include. */
#ifndef GRANUM_H
#define GRANUM_H

#include <granum/kernel.h>
#include <granum/runtime.h>
#include <granum/subview.h>
#include <granum/view_clauses.h>
#include <granum/view_memory.h>

#endif
