#include <granum/dlpack.h>

#include "tests/support/testing.h"

static GN_BOX_KERNEL(number_cells, (i, j), view(int, 2, a)) { GN_AT(a, i, j) = (int)(100 * i + j); }

static GN_RANGE_KERNEL(take_first_column, i, view(int, 2, a), view(int, 1, column)) {
  GN_AT(column, i) = GN_AT(a, i, 0);
}

Test(dlpack, any_part_of_a_view_goes_out_and_comes_back_without_a_copy) {
  for (int trial = 0; trial < 20; trial++) {
    const gn_index rows = random_between(1, 30), columns = random_between(1, 30);
    const gn_index first = random_between(0, rows - 1), step = random_between(1, 3),
                   left = random_between(0, columns - 1);
    GN_VIEW(int, 2) whole, part, back;
    gn_view_alloc(&whole, "whole", (rows, columns), .layout = trial % 2 ? GN_LAYOUT_LEFT : GN_LAYOUT_RIGHT);
    number_cells(gn_box((0, 0), (rows, columns)), whole);
    gn_subview(&part, whole, GN_SPAN_BY(first, rows, step), GN_SPAN(left, columns));

    DLManagedTensor *managed = NULL;
    cr_assert(gn_view_to_dlpack(&managed, part) == GN_OK && managed);
    gn_view_free(&whole); /* the tensor keeps the memory */
    const DLTensor *tensor = &managed->dl_tensor;
    cr_assert(tensor->ndim == 2 && tensor->dtype.code == kDLInt && tensor->dtype.bits == 32 &&
              tensor->dtype.lanes == 1);
    cr_assert((tensor->device.device_type != kDLCPU) == gn_backend_is_gpu());
    cr_assert_str_eq(gn_view_label(part), "whole");

    gn_view_from_dlpack(&back, tensor);
    cr_assert(memcmp(&back, &part, sizeof part) == 0);
    GN_VIEW(int, 1) column;
    gn_view_alloc(&column, "column", (back.extent[0]));
    take_first_column(gn_range(0, back.extent[0]), back, column);
    assert_elements_and_free(column, i, 100 * (first + i * step) + left);
    managed->deleter(managed);
    cr_assert_str_eq(gn_view_label(part), "");
  }
}

Test(dlpack, a_view_outlives_its_tensor_and_foreign_memory_is_only_lent) {
  GN_VIEW(gn_complex_float, 1) owned;
  gn_view_alloc(&owned, "owned", (5), .space = GN_PINNED);
  DLManagedTensor *managed = NULL;
  cr_assert(gn_view_to_dlpack(&managed, owned) == GN_OK && managed);
  cr_assert(managed->dl_tensor.device.device_type == kDLCPU && managed->dl_tensor.dtype.code == kDLComplex &&
            managed->dl_tensor.dtype.bits == 64);
  managed->deleter(managed);
  cr_assert_str_eq(gn_view_label(owned), "owned");
  cr_assert(gn_view_free(&owned) == GN_OK);

  bool flags[3] = {true, false, true};
  GN_VIEW(bool, 1) lent;
  gn_view_wrap(&lent, flags, (3));
  cr_assert(gn_view_to_dlpack(&managed, lent) == GN_OK && managed);
  cr_assert(managed->dl_tensor.data == flags && managed->dl_tensor.dtype.code == 6);
  managed->deleter(managed);
}

static double numbers[13] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static int64_t shape[] = {3, 4};

static DLTensor plain_tensor(void) { return (DLTensor){numbers, {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, shape, NULL, 0}; }

Test(dlpack, offsets_and_missing_or_negative_strides_are_followed) {
  DLTensor tensor = plain_tensor();
  GN_CONST_VIEW(double, 2) packed, reversed;
  tensor.byte_offset = sizeof(double);
  gn_view_from_dlpack(&packed, &tensor);
  tensor.byte_offset = 12 * sizeof(double);
  tensor.strides = (int64_t[]){-1, -3};
  gn_view_from_dlpack(&reversed, &tensor);
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 4; j++)
      cr_assert(GN_AT(packed, i, j) == 1 + 4 * i + j && GN_AT(reversed, i, j) == 12 - i - 3 * j);
}

Test(dlpack, a_tensor_that_does_not_fit_is_refused) {
  DLTensor tensor = plain_tensor();
  GN_VIEW(double, 1) line;
  GN_VIEW(float, 2) narrow;
  GN_VIEW(long, 2) integers;
  GN_VIEW(double, 2) a;
  assert_fails(gn_view_from_dlpack(&line, &tensor), GN_ERROR_ARGUMENT, "has rank 2", "view has rank 1");
  cr_assert(!line.data && line.extent[0] == 0);
  assert_fails(gn_view_from_dlpack(&narrow, &tensor), GN_ERROR_ARGUMENT, "holds float64", "view holds float32");
  assert_fails(gn_view_from_dlpack(&integers, &tensor), GN_ERROR_ARGUMENT, "view holds int64");
  assert_fails(gn_view_from_dlpack(&a, NULL), GN_ERROR_ARGUMENT, "is NULL");
  tensor.byte_offset = 4;
  assert_fails(gn_view_from_dlpack(&a, &tensor), GN_ERROR_ARGUMENT, "not aligned");
  tensor = plain_tensor();
  tensor.device = (DLDevice){kDLCUDA, 99};
  assert_fails(gn_view_from_dlpack(&a, &tensor), GN_ERROR_ARGUMENT, "cuda:99", gn_backend_name(), "GRANUM_BACKEND");
}
