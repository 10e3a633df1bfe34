/* The kernel cache on disk. The check backend shares it with the GPUs, and can show that the answers stay right. */
#include <unistd.h>

#include "tests/support/shell.h"

SHELL_SUITE(cache);

Test(cache, a_kernel_is_compiled_once_and_a_damaged_one_again) {
  use_fake_gpu();
  build_probe();
  assert_succeeds("for n in $(seq 32); do ./a.out & done | grep -c cuda && ls cache | wc -l", "32\n1\n");
  assert_succeeds("cp cache/* whole && ln cache/* kept && ./a.out && test kept -ef cache/*");
  assert_succeeds("truncate -s -100 cache/* && ./a.out && cmp whole cache/*");
  assert_succeeds(
      "printf x | dd of=$(echo cache/*) bs=1 seek=$(($(stat -c %s whole) - 9)) conv=notrunc && ./a.out && cmp whole "
      "cache/*");
  assert_succeeds("ln -f cache/* kept && chmod o+w kept && ./a.out && ! test kept -ef cache/*");
  assert_succeeds("granum-cc -ffp-contract=off probe.c && ./a.out && ls cache | wc -l", "\n2\n");
}

Test(cache, is_in_the_xdg_folder_and_is_never_needed) {
  use_fake_gpu();
  build_probe();
  assert_succeeds("GRANUM_CACHE_DIR= XDG_CACHE_HOME=$PWD/xdg ./a.out && ls xdg/granum", ".kernel");
  assert_succeeds("GRANUM_CACHE_DIR= XDG_CACHE_HOME= HOME=$PWD/home ./a.out && ls home/.cache/granum", ".kernel");
  assert_succeeds("GRANUM_CACHE_DIR=probe.c/not-a-folder ./a.out", "cuda");
}

static void build_checked_probe(void) {
  build_probe();
  setenv("GRANUM_BACKEND", "check", 1);
}

Test(cache, answers_are_right_when_it_is_written_at_once_or_damaged) {
  build_checked_probe();
  assert_succeeds("for n in $(seq 32); do ./a.out & done | grep -c 'check 10' && ls cache | wc -l", "32\n1\n");
  assert_succeeds(
      "entry=$(echo cache/*) && for size in 0 23 5000 -1 +1; do truncate -s $size $entry && ./a.out; done | uniq -c",
      "5 check 10");
  assert_succeeds("entry=$(echo cache/*) && rm $entry && mkdir $entry && ./a.out && ls cache | wc -l", "check 10\n1\n");
}

Test(cache, answers_are_right_when_its_disk_is_full_or_read_only) {
  require("mkdir cache && unshare -rm mount -t tmpfs none cache", "this user cannot mount a file system");
  build_checked_probe();
  assert_succeeds(
      "for option in size=4k ro; do unshare -rm sh -c \"mount -t tmpfs -o $option none cache && ./a.out && ls cache\"; "
      "done | uniq -c | tr -d '\\n' && echo .",
      "2 check 10.");
}

/* An entry that is not loaded is compiled again, and replaced. */
static void assert_is_replaced_after(const char *change) {
  setenv("CHANGE", change, 1);
  assert_succeeds(
      "./a.out && entry=$(echo cache/*) && ln -f $entry kept && eval \"$CHANGE\" && ./a.out && ! test kept -ef $entry",
      "check 10\ncheck 10\n");
}

Test(cache, what_another_user_could_have_put_there_is_not_loaded) {
  build_checked_probe();
  assert_is_replaced_after("chmod g+w $entry");
  assert_is_replaced_after("ln -sf ../kept $entry");
  if (geteuid() != 0) cr_skip_test("only root can give a file away");
  assert_is_replaced_after("chown 1 $entry");
}
