/* Running a prepared launch on a GPU. */
#ifndef POLICIES_GPU_GPU_H
#define POLICIES_GPU_GPU_H

#include "policies/launch.h"

gn_status gn_gpu_run_box(gn_launch *launch, const gn_box_shape *box);
gn_status gn_gpu_run_scan(gn_launch *launch, const gn_box_shape *range);

gn_team_sizes gn_gpu_team_sizes(const gn_launch *launch, const gn_team_policy *policy);
gn_status gn_gpu_run_teams(gn_launch *launch, const gn_team_policy *policy);

#endif
