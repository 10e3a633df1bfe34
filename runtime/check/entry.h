/* The function that each lane of a checked kernel runs. Its parameters go on the lane's stack, as a GPU's go in
 * constant memory. */
__attribute__((no_sanitize_thread)) void GN_JIT_NAME(gn_check_hooks *hooks, void **parameters) {
  GN_GRID grid;
  GN_ARGUMENTS arguments;
  _Static_assert(sizeof arguments == GN_JIT_ARGUMENT_BYTES, "the arguments have one size on the host and another here");
  static void (*volatile const run)(const GN_GRID *, const GN_ARGUMENTS *) =
      GN_ENTRY; /* not inlined into unchecked code */
  gn_hooks = hooks;
  hooks->move(&grid, parameters[0], sizeof grid);
  hooks->move((void *)&arguments, parameters[1], sizeof arguments);
  run(&grid, &arguments);
}
