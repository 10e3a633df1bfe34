/* Granum: kernels in ordinary C that run on CPUs and GPUs. This header has all but Fad numbers, which
 * are in <granum/fad_types.h>. */
#ifndef GRANUM_H
#define GRANUM_H

#include <granum/atomics.h>
#include <granum/kernel.h>
#include <granum/runtime.h>
#include <granum/scatter.h>
#include <granum/subview.h>
#include <granum/view_clauses.h>
#include <granum/view_memory.h>

#endif
