/* One of everything that a profile reports. The first argument names the region, and the second is a way to end. */
#include <granum.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static GN_TEAM_KERNEL(idle, team) {}
static GN_BOX_KERNEL(count, (i, j), reduce(sum, int, total)) { *total += 1; }
static GN_SCAN_KERNEL(accumulate, i, final, reduce(sum, int, total)) { *total += 1; }

int main(int word_count, char **words) {
  const char *ending = word_count > 2 ? words[2] : "";
  GN_VIEW(double, 2) field, host;
  for (gn_index rows = 30; rows > 0; rows -= 20) {
    gn_view_alloc(&field, "field", (rows, 10), .layout = GN_LAYOUT_LEFT);
    if (rows > 10) gn_view_free(&field);
  }
  gn_view_alloc(&host, "host", (10, 10), .space = GN_HOST, .layout = GN_LAYOUT_LEFT);

  int total = 0;
  gn_push_region(word_count > 1 ? words[1] : "step");
  for (int repeat = 0; repeat < 2; repeat++) idle(gn_teams(3));
  count(gn_box((0, 0), (2, 2)), &total);
  accumulate(gn_range(0, 5), &total);
  gn_pop_region();

  gn_view_fill(field, 1);
  gn_deep_copy(host, field);
  gn_view_free(&field);
  gn_view_free(&host);

  if (strcmp(ending, "kill") == 0) raise(SIGKILL);
  if (strcmp(ending, "open") == 0) gn_push_region("left open");
  if (strcmp(ending, "pop") == 0) gn_pop_region();
  if (strcmp(ending, "fork") == 0 && fork() > 0) wait(NULL);
  return 0;
}
