/* Large blocks of host memory that were freed, and wait to be used again. The C library would give each back to the
 * system, and faulting its pages in anew takes several times as long as filling them. */
#ifndef RUNTIME_SPARE_MEMORY_H
#define RUNTIME_SPARE_MEMORY_H

#include <stddef.h>

/* NULL if no spare block has about this size. Then others are freed to make room, so that spares never raise the peak.
 */
void *gn_take_spare_memory(size_t bytes);

/* Takes the place of free. */
void gn_keep_or_free(void *data);

void gn_free_spare_memory(void);

/* Gives madvise the whole pages of a block. */
void gn_advise_on_pages(void *data, size_t bytes, int advice);

#endif
