/* GRANUM_TRACE: events in Chrome's JSON array format. Each is written as it happens, and readers accept an array that
 * was never closed, so a job that is killed still leaves its trace. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "runtime/errors.h"
#include "runtime/node.h"
#include "runtime/profile/listener.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

static FILE *trace;
static char path[PATH_MAX];
static int process;

/* The bytes of the UTF-8 character at `text`; 0 if there is none. */
static size_t character_bytes(const unsigned char *text) {
  const size_t bytes = *text < 0x80 ? 1 : *text < 0xc2 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf5 ? 4 : 0;
  for (size_t b = 1; b < bytes; b++)
    if ((text[b] & 0xc0) != 0x80) return 0;
  return bytes;
}

/* One stray byte would make readers refuse the whole file. */
static void write_string(const char *text) {
  fputc('"', trace);
  for (const unsigned char *c = (const unsigned char *)text; *c;) {
    const size_t bytes = *c < ' ' || *c == '"' || *c == '\\' ? 0 : character_bytes(c);
    if (bytes)
      fwrite(c, 1, bytes, trace);
    else
      fprintf(trace, "\\u%04x", *c);
    c += bytes ? bytes : 1;
  }
  fputc('"', trace);
}

static int64_t nanoseconds(double seconds) { return (int64_t)(1e9 * seconds); }

/* Not with %f, which would follow the program's locale. */
static void write_microseconds(const char *key, int64_t in_nanoseconds) {
  fprintf(trace, ",\"%s\":%" PRId64 ".%03" PRId64, key, in_nanoseconds / 1000, in_nanoseconds % 1000);
}

static void start_event(char phase, const char *name, double seconds) {
  fprintf(trace, "{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", phase, process, gettid());
  write_string(name);
  write_microseconds("ts", nanoseconds(seconds));
}

static void write_interval(const gn_interval *interval) {
  start_event('X', interval->name, interval->start);
  write_microseconds("dur", nanoseconds(interval->end) - nanoseconds(interval->start));
  fprintf(trace, ",\"cat\":\"%s\"", gn_activity_name(interval->activity));
  if (interval->activity == GN_COPY) fprintf(trace, ",\"args\":{\"bytes\":%zu}", interval->bytes);
  fputs("},\n", trace);
}

static void write_memory(const gn_memory_change *change) {
  start_event('C', gn_space_name(change->space), gn_seconds());
  fprintf(trace, ",\"args\":{\"bytes\":%zu}},\n", change->bytes_in_space);
}

static void close_trace(void) {
  start_event('M', "process_name", 0);
  fputs(",\"args\":{\"name\":", trace);
  write_string(program_invocation_short_name);
  fputs("}}]\n", trace);
  const bool has_failed = ferror(trace);
  if (fclose(trace) != 0 || has_failed)
    fprintf(stderr, "granum: warning: the trace %s is incomplete: %s\n", path, strerror(errno));
}

/* Rank 3 writes run.json as run.3.json. */
static void name_file(const char *setting) {
  const gn_node *node = gn_node_get();
  const char *suffix = strrchr(basename(setting), '.');
  if (!suffix) suffix = strchr(setting, '\0');
  if (node->launcher)
    snprintf(path, sizeof path, "%.*s.%d%s", (int)(suffix - setting), setting, node->ranks.world, suffix);
  else
    snprintf(path, sizeof path, "%s", setting);
}

static gn_status open_trace(const gn_runtime *runtime, gn_interest *interest) {
  (void)runtime;
  char setting[PATH_MAX];
  bool is_on = gn_read_text("GRANUM_TRACE", setting);
  const bool is_switch = gn_parse_switch(setting, &is_on);
  if (!is_on) return GN_OK;
  name_file(is_switch ? "granum-trace.json" : setting);
  trace = fopen(path, "we");
  if (!trace) return gn_fail(GN_ERROR_ARGUMENT, "GRANUM_TRACE: cannot write %s: %s", path, strerror(errno));
  setvbuf(trace, NULL, _IOLBF, BUFSIZ);
  fputs("[\n", trace);
  process = getpid();
  *interest = GN_LISTENS_TO_FINISHED_WORK;
  return GN_OK;
}

const gn_listener gn_trace_listener = {open_trace, NULL, write_interval, write_memory, close_trace};
