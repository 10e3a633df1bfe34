/* Inner products, lengths, and products of a matrix with a vector. Long vectors are cut into segments, whose results
 * are then summed in the same way. */
#include <granum/blas/algorithms.h>
#include <granum/kernel.h>

#include "blas/cpu/cpu.h"
#include "blas/kernels/kernels.h"
#include "blas/run.h"
#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/memory.h"
#include "runtime/streams.h"

enum {
  LANES_PER_TEAM = 256,
  ELEMENTS_PER_LANE = 8,
  CPU_ELEMENTS_PER_TEAM = 4096,
  CPU_SEGMENTS_PER_THREAD = 4,
  LEAST_SEGMENT_STEPS = 32
};

/* c = alpha a' b + beta c, for a column a and a row c; or c is the length of a. Each column of each b is a vector. */
typedef struct segments {
  gn_index count, length; /* for each vector */
  gn_index per_team;
  bool is_interleaved;   /* neighbouring threads take the same segment of neighbouring vectors */
  bool members_are_near; /* and those are in neighbouring members of the batch, not neighbouring columns */
} segments;

enum { MEASURES = 1, CONJUGATES_A = 2, CONJUGATES_B = 4, HAS_COLUMNS = 8, READS_C = 16 };

/* A segment's result goes to the row of c that has its number. */
static GN_TEAM_KERNEL(gn_blas_sum, team, value(gn_blas_job, job), value(segments, cut), fixed(int, traits)) {
  const gn_crew crew = {team, GN_LANES, gn_lane_rank(team), team.vector_length, false, false, 1, 1};
  const gn_index first = team.league_rank * cut.per_team,
                 columns = traits & HAS_COLUMNS ? job.task.of[GN_C].columns : 1, vectors = job.count * columns;
  GN_TEAM_FOR(team, piece, first, gn_index_min(first + cut.per_team, vectors * cut.count)) {
    gn_index member = piece, segment = 0, column = 0;
    if (cut.count > 1) {
      member = cut.is_interleaved ? piece % vectors : piece / cut.count;
      segment = cut.is_interleaved ? piece / vectors : piece % cut.count;
    }
    if (traits & HAS_COLUMNS) {
      column = cut.members_are_near ? member / job.count : member % columns;
      member = cut.members_are_near ? member % job.count : member / columns;
    }
    gn_task task = job.task;
#pragma GCC unroll 2
    for (int role = GN_A; role <= (traits & MEASURES ? GN_A : GN_B); role++) {
      task.of[role].data = gn_member_of(job.batches[role], task.of[role].data, member);
      task.of[role] = gn_submatrix(task.of[role], segment * cut.length, role == GN_B ? column : 0,
                                   gn_index_min(cut.length, task.of[role].rows - segment * cut.length), 1);
      task.of[role].is_conjugated = traits & (role == GN_A ? CONJUGATES_A : CONJUGATES_B);
    }
    char *const result = gn_member_of(job.batches[GN_C], gn_address_of(task.of[GN_C], segment, column), member);
    const gn_number total = traits & MEASURES ? gn_number_of(gn_measure(crew, task), 0) : gn_sum_products(crew, task);
    if (!gn_leads(crew)) continue;
    if (traits & MEASURES)
      *(gn_real *)result = gn_real_part(total);
    else
      gn_write_number(
          result, gn_blended((gn_blend){task.alpha, task.beta, true, traits & READS_C, false, false}, &total, result));
  }
}

double GN_TYPED(gn_length_of)(gn_matrix vector) {
  return gn_measure((gn_crew){.size = 1, .is_alone = true}, (gn_task){.of = {vector}});
}

static gn_status sum_segments(const gn_blas_job *job, segments cut, int lanes, gn_stream stream) {
  const gn_matrix *of = job->task.of;
  const int traits = (job->task.operation == GN_MEASURE ? MEASURES : 0) | (of[GN_A].is_conjugated ? CONJUGATES_A : 0) |
                     (of[GN_B].is_conjugated ? CONJUGATES_B : 0) | (of[GN_C].columns > 1 ? HAS_COLUMNS : 0) |
                     (job->task.beta != 0 ? READS_C : 0);
  cut.per_team = stream->gpu ? LANES_PER_TEAM / lanes : gn_divide_up(CPU_ELEMENTS_PER_TEAM, cut.length);
  return gn_blas_sum(
      gn_teams(gn_divide_up(job->count * of[GN_C].columns * cut.count, cut.per_team),
               .team_size = stream->gpu ? (int)cut.per_team : 1, .vector_length = lanes, .stream = stream),
      *job, cut, traits);
}

static gn_status sum_vectors(const gn_blas_job *job, gn_stream stream);

/* A length is the length of its segments' lengths, and an inner product that of ones with its segments' products. */
static gn_status sum_in_two_steps(const gn_blas_job *job, segments cut, int lanes, char *room, gn_stream stream) {
  const bool measures = job->task.operation == GN_MEASURE;
  const gn_index columns = job->task.of[GN_C].columns, bytes = measures ? sizeof(gn_real) : sizeof(gn_number);
  const gn_matrix partials = {room + sizeof(gn_number), cut.count, columns, bytes, cut.count * bytes, false};
  gn_blas_job first = *job, second = *job;
  first.task.alpha = 1;
  first.task.beta = 0;
  first.task.of[GN_C] = second.task.of[measures ? GN_A : GN_B] = partials;
  first.batches[GN_C] = second.batches[measures ? GN_A : GN_B] = (gn_batch){.stride = columns * partials.across};
  if (!measures) {
    second.task.of[GN_A] = (gn_matrix){room, cut.count, 1, 0, 0, false};
    second.batches[GN_A] = (gn_batch){0};
    GN_TRY(gn_blas_write_ones((gn_matrix){.data = room, .columns = 1}, job->element, stream));
  }
  GN_TRY(sum_segments(&first, cut, lanes, stream));
  if (!measures) return sum_vectors(&second, stream);
  second.element = GN_BLAS_IS_DOUBLE ? GN_DOUBLE : GN_FLOAT;
  return gn_blas_run_step(&second, stream);
}

static gn_index step_between(gn_index count, gn_index stride) {
  return count > 1 && stride ? gn_distance(stride) : INT64_MAX;
}

static gn_status sum_vectors(const gn_blas_job *job, gn_stream stream) {
  const gn_runtime *runtime = NULL;
  GN_TRY(gn_runtime_get(&runtime));
  const gn_role main = job->task.operation == GN_MEASURE ? GN_A : GN_B;
  const gn_matrix all = job->task.of[main];
  const gn_index length = all.rows, vectors = job->count * all.columns;
  const gn_index to_member = step_between(job->count, job->batches[main].stride),
                 to_column = step_between(all.columns, all.across);
  segments cut = {.is_interleaved = gn_index_min(to_member, to_column) < gn_distance(all.down),
                  .members_are_near = to_member < to_column};
  int lanes = 1;
  while (stream->gpu && !cut.is_interleaved && lanes < stream->gpu->limits.warp_size &&
         (gn_index)lanes * ELEMENTS_PER_LANE < length)
    lanes *= 2;

  const gn_index wanted =
      stream->gpu ? gn_concurrency() / lanes : (gn_index)CPU_SEGMENTS_PER_THREAD * runtime->host_threads;
  const gn_index least = stream->gpu ? (gn_index)lanes * LEAST_SEGMENT_STEPS : CPU_ELEMENTS_PER_TEAM;
  cut.length =
      gn_index_min(gn_divide_up(gn_divide_up(length, gn_index_max(wanted / vectors, 1)), least) * least, length);
  cut.count = gn_divide_up(length, cut.length);
  if (cut.count == 1) return sum_segments(job, cut, lanes, stream);

  gn_block block;
  GN_TRY(gn_memory_allocate((gn_memory_request){"partial sums", (size_t)(vectors * cut.count + 1) * sizeof(gn_number),
                                                GN_BACKEND_SPACE, false, stream},
                            &block));
  return gn_blas_release(sum_in_two_steps(job, cut, lanes, block.data, stream), block);
}

gn_status GN_TYPED(gn_sum_vectors)(const gn_blas_job *job, gn_stream stream) {
  gn_blas_job posed = *job;
  if (job->task.operation == GN_MULTIPLY) {
    posed.task.of[GN_A] = gn_transposed(job->task.of[GN_A]);
  } else {
    posed.task.alpha = 1;
    posed.task.beta = 0;
    posed.task.of[GN_C] = (gn_matrix){job->results, 1, 1, 0, 0, false};
    posed.batches[GN_C] = (gn_batch){.stride = job->results_stride};
  }
  return sum_vectors(&posed, stream);
}
