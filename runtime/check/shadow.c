/* A region's shadow comes in pages, made at their first access. A page starts with a history for every eight bytes, and
 * splits them when a narrower access comes, so that neighbouring chars never seem to race. */
#include "runtime/check/shadow.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096, WIDEST_GRAIN = 8 };

typedef struct page {
  size_t grain;
  gn_history histories[];
} page;

typedef struct gn_shadow {
  gn_region *region;
  struct gn_shadow *next, **link;
  size_t first_page, end_page; /* around those that are made */
  page *pages[];
} gn_shadow;

static gn_shadow *shadows;

static gn_shadow *shadow_of(gn_region *region) {
  if (region->shadow) return region->shadow;
  gn_shadow *shadow = calloc(1, sizeof *shadow + (region->bytes / PAGE_BYTES + 1) * sizeof(page *));
  if (!shadow) return NULL;
  *shadow = (gn_shadow){.region = region, .next = shadows, .link = &shadows, .first_page = SIZE_MAX};
  if (shadows) shadows->link = &shadow->next;
  return region->shadow = shadows = shadow;
}

static page *refine(page *coarse, size_t page_bytes, size_t grain) {
  const size_t count = (page_bytes + grain - 1) / grain;
  page *fine = calloc(1, sizeof *fine + count * sizeof(gn_history));
  if (!fine) return NULL;
  fine->grain = grain;
  for (size_t h = 0; coarse && h < count; h++) fine->histories[h] = coarse->histories[h * grain / coarse->grain];
  free(coarse);
  return fine;
}

gn_history *gn_shadow_find(gn_region *region, size_t offset, size_t bytes, size_t *count, size_t *covered) {
  gn_shadow *shadow = shadow_of(region);
  if (!shadow) return NULL;
  const size_t index = offset / PAGE_BYTES, start = offset % PAGE_BYTES;
  *covered = bytes < PAGE_BYTES - start ? bytes : PAGE_BYTES - start;
  const size_t alignments = start | *covered | WIDEST_GRAIN, grain = alignments & -alignments;

  page *found = shadow->pages[index];
  if (!found || found->grain > grain) {
    const size_t rest = region->bytes - index * PAGE_BYTES;
    found = refine(found, rest < PAGE_BYTES ? rest : PAGE_BYTES, grain);
    if (!found) return NULL;
    shadow->pages[index] = found;
    if (index < shadow->first_page) shadow->first_page = index;
    if (index >= shadow->end_page) shadow->end_page = index + 1;
  }
  const int shift = __builtin_ctzl(found->grain);
  *count = *covered >> shift;
  return &found->histories[start >> shift];
}

void gn_shadow_forget(gn_region *region) {
  gn_shadow *shadow = region->shadow;
  if (!shadow) return;
  for (size_t index = shadow->first_page; index < shadow->end_page; index++) free(shadow->pages[index]);
  *shadow->link = shadow->next;
  if (shadow->next) shadow->next->link = shadow->link;
  region->shadow = NULL;
  free(shadow);
}

void gn_shadow_forget_all(void) {
  for (gn_shadow *shadow = shadows, *next; shadow; shadow = next) {
    next = shadow->next;
    gn_shadow_forget(shadow->region);
  }
}
