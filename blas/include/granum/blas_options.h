/* The options of BLAS calls, and the handle that chooses how they run. Zero is the default of every option. */
#ifndef GRANUM_BLAS_OPTIONS_H
#define GRANUM_BLAS_OPTIONS_H

#include <granum/runtime.h>

/* The numbers are CBLAS's. The first of each kind is the default. */
typedef enum gn_trans { GN_NO_TRANS = 111, GN_TRANS, GN_CONJ_TRANS, GN_CONJ } gn_trans;
typedef enum gn_uplo { GN_LOWER = 122, GN_UPPER = 121 } gn_uplo;
typedef enum gn_diag { GN_NON_UNIT = 131, GN_UNIT } gn_diag;
typedef enum gn_side { GN_SIDE_LEFT = 141, GN_SIDE_RIGHT } gn_side;
typedef enum gn_major { GN_ROW_MAJOR = 101, GN_COLUMN_MAJOR } gn_major;

typedef struct gn_blas_state *gn_blas_handle;

/* A routine that is given an option that it does not have fails to compile. */
typedef struct gn_blas_options {
  int routine; /* set by the macros */
  gn_side side;
  gn_uplo uplo;
  gn_trans trans, trans_a, trans_b;
  gn_diag diag;
  gn_blas_handle handle;
  gn_stream stream; /* by default the handle's */
} gn_blas_options;

typedef enum gn_blas_algorithm {
  GN_BLAS_AUTOMATIC = 0,
  GN_BLAS_SERIAL,     /* a thread for each matrix */
  GN_BLAS_TEAM,       /* a team's threads for each */
  GN_BLAS_TEAM_VECTOR /* all of a team's lanes for each */
} gn_blas_algorithm;

typedef enum gn_blas_provider {
  GN_BLAS_FASTEST = 0, /* native, or for large matrices the backend's vendor library, if it is installed */
  GN_BLAS_NATIVE,
  GN_BLAS_CBLAS,
  GN_BLAS_CUBLAS,
  GN_BLAS_MAGMA,
  GN_BLAS_HIPBLAS,
  GN_BLAS_PROVIDERS
} gn_blas_provider;

typedef struct gn_blas_settings {
  gn_blas_handle *created;
  gn_blas_algorithm algorithm;
  int team_size, vector_length; /* as in gn_teams, for an algorithm other than the automatic one */
  gn_stream stream;
  gn_blas_provider provider;
  const char *library; /* the provider's file, if not its usual one */
} gn_blas_settings;

/* gn_blas_create(&handle, settings...). Fails with GN_ERROR_BACKEND if the provider is missing, or not this backend's.
 */
#define gn_blas_create(...) gn_blas_create_with((gn_blas_settings){.created = __VA_ARGS__})
GN_API gn_status gn_blas_create_with(gn_blas_settings settings);

/* At any time: with work in flight, after gn_finalize, or in an exit handler. Leaves the handle NULL. */
GN_API gn_status gn_blas_destroy(gn_blas_handle *handle);

/* "fastest", "native", "CBLAS", "cuBLAS", "MAGMA" or "hipBLAS". */
GN_API const char *gn_blas_provider_name(gn_blas_provider provider);

#endif
