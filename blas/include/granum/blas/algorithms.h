/* Every algorithm, for the element type that GN_BLAS_ELEMENT names by its number in gn_element. This may be included
 * once for each type. The numbers are scalars, unless the includer defines GN_BLAS_LANES and the operations on gn_real:
 * then each lane of a number belongs to a matrix of its own. */
#include <granum/blas/task.h>
#include <granum/blas/tiles.h>
#include <granum/blas/typed_names.h>

/* Each of these groups builds on those above it. */
#include <granum/blas/numbers.h>

#include <granum/blas/products.h>
#include <granum/blas/sums.h>

#include <granum/blas/factors.h>
