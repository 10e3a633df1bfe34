#include "runtime/ranks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Slurm is last, because ranks that mpirun starts inside a Slurm job inherit the variables of its daemon. */
static const struct launcher {
  const char *name, *world, *local, *local_counts, *node;
} launchers[] = {
    {"Open MPI", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", NULL},
    {"Hydra", "PMI_RANK", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", NULL},
    {"PALS", "PALS_RANKID", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", NULL},
    {"Slurm", "SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "SLURM_NODEID"},
};

enum { NO_NUMBER = -1 };

static int take_number(const char **text) {
  char *end = NULL;
  const long number = strtol(*text, &end, 10);
  const bool is_number = end != *text && number >= 0 && number <= INT_MAX;
  *text = end;
  return is_number ? (int)number : NO_NUMBER;
}

/* Item `position` of a list in which "2(x3),1" stands for 2, 2, 2, 1. */
static int read_item(const char *variable, int position) {
  const char *text = getenv(variable);
  while (text && position >= 0) {
    const int item = take_number(&text);
    int repeats = 1;
    if (strncmp(text, "(x", 2) == 0) {
      text += 2;
      repeats = take_number(&text);
    }
    if (position < repeats) return item;
    if (repeats <= 0) break;
    position -= repeats;
    text = strchr(text, ',');
    if (text) text++;
  }
  return NO_NUMBER;
}

const char *gn_read_ranks(gn_ranks *ranks) {
  for (const struct launcher *tried = launchers; tried < launchers + sizeof launchers / sizeof *launchers; tried++) {
    const int node = tried->node ? read_item(tried->node, 0) : 0;
    *ranks = (gn_ranks){read_item(tried->world, 0), read_item(tried->local, 0), read_item(tried->local_counts, node)};
    if (ranks->world >= 0 && ranks->local >= 0 && ranks->local < ranks->local_count) return tried->name;
  }
  *ranks = (gn_ranks){.local_count = 1};
  return NULL;
}
