/* Granum: kernels in ordinary C that run on CPUs and GPUs. This header has all but Fad numbers, which
 * are in <granum/fad_types.h>, and BLAS inside kernels, in <granum/blas_in_kernels.h>. */
#ifndef GRANUM_H
#define GRANUM_H

#include <granum/atomics.h>
#include <granum/blas.h>
#include <granum/blas_raw.h>
#include <granum/kernel.h>
#include <granum/runtime.h>
#include <granum/scatter.h>
#include <granum/subview.h>
#include <granum/view_clauses.h>
#include <granum/view_memory.h>

#endif
