/* For tests that use the tools as a user does: in a fresh folder, with this build's bin on the PATH. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "tests/support/testing.h"

void enter_fresh_folder(void);
void remove_fresh_folder(void);
#define SHELL_SUITE(name) TestSuite(name, .init = enter_fresh_folder, .fini = remove_fresh_folder)

void save(const char *name, const char *text);

/* Saves as `name` a program whose only kernel, 'probe', has this body; `above` goes before it, on line 2, and the body
 * is on line 4. It runs the kernel on ten doubles and prints the backend and their sum. */
void save_probe(const char *name, const char *above, const char *body);

/* Makes ./a.out from a probe whose sum is 10. */
void build_probe(void);

/* The command's exit status must be zero, or not, and each of the words must be in its output. Returns the output. */
#define assert_succeeds(...) check_command(true, __LINE__, (const char *[]){__VA_ARGS__, NULL})
#define assert_command_fails(...) check_command(false, __LINE__, (const char *[]){__VA_ARGS__, NULL})
const char *check_command(bool succeeds, int line, const char *const *command_and_words);

/* Skips the test unless the command succeeds. */
void require(const char *command, const char *what_is_missing);

/* Later commands run on a CUDA driver with no GPU behind it; skips the test in a build without CUDA. */
void use_fake_gpu(void);

#endif
