/* Choosing the shape of teams on a GPU, and where their scratch goes. */
#include "policies/gpu/dispatch.h"
#include "policies/gpu/gpu.h"

enum {
  AUTO_VECTOR_LENGTH = 8, /* coalesces, and wastes few lanes on a short loop */
  DEFAULT_TEAM_THREADS = 128,
  LEAST_TEAM_THREADS = 4,
  MOST_TEAM_THREADS = 512,
  ELEMENTS_PER_LANE = 8,
  LONG_ELEMENTS_PER_LANE = 64,
  PACKED_BLOCK_THREADS = 128,
  LEAST_UNALIASED_BYTES = 2 << 20,
  BUSY_THREADS = 448,           /* on each processor */
  LEAST_RESIDENT_THREADS = 128, /* a processor also limits its number of blocks */
  ROOMY_SHARED_BYTES = 48 << 10 /* several blocks of this size fit on a processor */
};

/* Each piece after the first may need padding, but never more than its own size. A stride of an odd number of
 * alignments spreads the threads over the banks of shared memory. */
static gn_scratch_plan plan_scratch(const gn_launch *launch, size_t stated) {
  const gn_device_source *source = launch->kernel->source;
  if (!stated || !source->scratch_takes) return (gn_scratch_plan){.stated = stated};
  const size_t alignment = (size_t)source->scratch_alignment,
               padding = (size_t)(source->scratch_takes - 1) * (alignment - 1);
  const size_t capacity = stated + (source->scratch_takes < GN_UNBOUNDED_TAKES && padding < stated ? padding : stated);
  return (gn_scratch_plan){.stated = stated, .stride = gn_align_up(capacity, alignment) | alignment};
}

static size_t shared_bytes_of_team(const gn_launch *launch, const gn_team_policy *policy, int team_size) {
  return GN_EXCHANGE_BYTES + plan_scratch(launch, policy->scratch_bytes).stride +
         (size_t)team_size * plan_scratch(launch, policy->thread_scratch_bytes).stride;
}

static int choose_vector_length(const gn_gpu_limits *limits, const gn_team_policy *policy) {
  const int wanted = policy->vector_length == GN_AUTO ? AUTO_VECTOR_LENGTH : policy->vector_length;
  const int most = (int)gn_index_min(limits->warp_size, GN_MAX_BLOCK_THREADS / gn_index_max(policy->team_size, 1));
  int length = 1;
  while (2 * length <= wanted && 2 * length <= most) length *= 2;
  return length;
}

/* When most of a kernel's data is in left views with a row for each team, a team's own elements are far apart, and its
 * neighbours' lie beside them. Then the best team is the smallest that keeps the GPU busy, so that several share a
 * warp. Returns its lanes, or 0. */
static int count_lanes_for_rows(const gn_launch *launch, const gn_team_policy *policy) {
  const gn_left_views views = launch->left_views;
  const gn_gpu_limits *limits = &launch->gpu->limits;
  if (2 * views.bytes <= launch->viewed_bytes || views.rows != policy->league_size || policy->thread_scratch_bytes)
    return 0;
  gn_index at_once = gn_divide_up(policy->league_size, limits->processors);
  if (policy->scratch_bytes)
    at_once = gn_index_min(at_once, limits->max_shared_bytes / (gn_index)policy->scratch_bytes);
  int lanes = 1;
  while (lanes < limits->warp_size && at_once * lanes < BUSY_THREADS) lanes *= 2;
  return lanes < limits->warp_size ? lanes : 0;
}

/* A team's loops are about as long as its share of the views. Lanes beyond that would idle, so they go to other teams,
 * for as long as the league fills the GPU. A league that is too small for that gets larger teams, if they have work. */
static int count_lanes_for_share(const gn_launch *launch, gn_index league_size, int least) {
  const gn_gpu_limits *limits = &launch->gpu->limits;
  const gn_index full = (gn_index)limits->processors * limits->threads_per_processor;
  int lanes = DEFAULT_TEAM_THREADS;
  if (!launch->viewed_bytes || !league_size) return lanes;
  const gn_index share = launch->viewed_bytes / (gn_index)launch->widest_element / league_size;
  while (lanes > least && share < (gn_index)lanes * ELEMENTS_PER_LANE && league_size >= 2 * full / lanes) lanes /= 2;
  while (lanes < MOST_TEAM_THREADS && share >= (gn_index)lanes * LONG_ELEMENTS_PER_LANE &&
         league_size <= full / lanes / 2)
    lanes *= 2;
  return lanes;
}

static gn_team_sizes sizes_for_lanes(const gn_team_policy *policy, int lanes, int vector_length) {
  if (policy->team_size <= 0 && vector_length > lanes) vector_length = lanes;
  return (gn_team_sizes){(int)gn_index_max(lanes / vector_length, 1), GN_MAX_BLOCK_THREADS / vector_length,
                         vector_length};
}

gn_team_sizes gn_gpu_team_sizes(const gn_launch *launch, const gn_team_policy *policy) {
  const gn_gpu_limits *limits = &launch->gpu->limits;
  const int lanes = choose_vector_length(limits, policy), for_rows = count_lanes_for_rows(launch, policy);
  if (for_rows) return sizes_for_lanes(policy, for_rows, lanes);
  const int least =
      policy->vector_length == GN_AUTO ? LEAST_TEAM_THREADS : (int)gn_index_max(lanes, LEAST_TEAM_THREADS);
  if (!policy->scratch_bytes && !policy->thread_scratch_bytes)
    return sizes_for_lanes(policy, count_lanes_for_share(launch, policy->league_size, least), lanes);

  gn_team_sizes sizes = {DEFAULT_TEAM_THREADS / lanes, GN_MAX_BLOCK_THREADS / lanes, lanes};
  const size_t for_team = shared_bytes_of_team(launch, policy, 0),
               for_thread = shared_bytes_of_team(launch, policy, 1) - for_team;
  if (for_thread && for_team + for_thread <= (size_t)limits->max_shared_bytes)
    sizes.largest =
        (int)gn_index_min(sizes.largest, (gn_index)(((size_t)limits->max_shared_bytes - for_team) / for_thread));
  while (sizes.recommended * lanes > limits->warp_size && (size_t)sizes.recommended * for_thread > ROOMY_SHARED_BYTES)
    sizes.recommended /= 2;
  sizes.recommended = (int)gn_index_min(sizes.recommended, sizes.largest);
  return sizes;
}

/* A team that is a power of two within a warp needs no block-wide barrier, so several can fill a block. */
static int count_teams_per_block(const gn_launch *launch, const gn_team_policy *policy) {
  const int team_threads = policy->team_size * policy->vector_length;
  if (team_threads > launch->gpu->limits.warp_size || (team_threads & (team_threads - 1)) != 0) return 1;
  int teams = PACKED_BLOCK_THREADS / team_threads;
  const size_t scratch = shared_bytes_of_team(launch, policy, policy->team_size) - GN_EXCHANGE_BYTES;
  while (teams > 1 && (size_t)teams * scratch > ROOMY_SHARED_BYTES) teams /= 2;
  return teams;
}

/* Returns whether the scratch had to go to global memory. */
static bool place_scratch(const gn_launch *launch, gn_scratch_plan *plan, int owners, gn_dispatch *dispatch) {
  const size_t bytes = gn_align_up((size_t)owners * plan->stride, GN_SCRATCH_ALIGNMENT);
  dispatch->shared_bytes = gn_align_up(dispatch->shared_bytes, GN_SCRATCH_ALIGNMENT);
  const bool is_global = dispatch->shared_bytes + bytes > (size_t)launch->gpu->limits.max_shared_bytes;
  size_t *used = is_global ? &dispatch->block_scratch_bytes : &dispatch->shared_bytes;
  plan->offset = *used;
  *used += bytes;
  return is_global;
}

/* Loads can pass stores only if they are from views that no lane writes to. Saying so costs the launch its early start,
 * which only a large one makes up for. Longer steps of a scan pay only with it, and for narrow elements. */
static void define_loads(gn_launch *launch) {
  const gn_device_source *source = launch->kernel->source;
  const bool may_store = __builtin_popcount(source->only_read) < source->pointers;
  const bool loads_early =
      may_store && launch->viewed_bytes >= LEAST_UNALIASED_BYTES && gn_note_unaliased_views(launch, source->only_read);
  gn_define(launch, "scan_steps", launch->widest_element > sizeof(double) ? 1 : loads_early ? 4 : 2);
}

gn_status gn_gpu_run_teams(gn_launch *launch, const gn_team_policy *policy) {
  const int teams_per_block = count_teams_per_block(launch, policy);
  gn_team_grid grid = {
      .league_size = policy->league_size,
      .scratch = {plan_scratch(launch, policy->scratch_bytes), plan_scratch(launch, policy->thread_scratch_bytes)}};
  gn_dispatch dispatch = {.grid = &grid.common,
                          .block_threads = teams_per_block * policy->team_size * policy->vector_length,
                          .work = gn_divide_up(policy->league_size, teams_per_block),
                          .shared_bytes = GN_EXCHANGE_BYTES,
                          .block_scratch = &grid.global_scratch};
  gn_place_rows(launch, &dispatch);
  int global_levels = place_scratch(launch, &grid.scratch[0], teams_per_block, &dispatch);
  global_levels |= place_scratch(launch, &grid.scratch[1], teams_per_block * policy->team_size, &dispatch) << 1;
  grid.global_scratch_stride = dispatch.block_scratch_bytes;

  define_loads(launch);
  gn_define(launch, "team_size", policy->team_size);
  gn_define(launch, "vector_length", policy->vector_length);
  gn_define(launch, "global_scratch", global_levels);
  const int most_resident =
      launch->gpu->limits.threads_per_processor / (int)gn_index_max(dispatch.block_threads, LEAST_RESIDENT_THREADS);
  gn_define(launch, "resident_blocks",
            gn_index_min(gn_divide_up(policy->resident_teams, teams_per_block), most_resident));
  gn_define(launch, "takes_scratch", launch->kernel->source->scratch_takes > 0);
  gn_define(launch, "has_block_for_all",
            !launch->result_count && !dispatch.block_scratch_bytes && dispatch.work <= launch->gpu->limits.max_blocks);
  return gn_dispatch_grid(launch, &dispatch);
}
