/* Preprocessor plumbing behind the kernel macros. Nothing here is meant for users. */
#ifndef GRANUM_PREPROCESSOR_H
#define GRANUM_PREPROCESSOR_H

#define GN_CAT(a, b) GN_CAT_(a, b)
#define GN_CAT_(a, b) a##b
#define GN_STRING(...) GN_STRING_(__VA_ARGS__)
#define GN_STRING_(...) #__VA_ARGS__
#define GN_PRAGMA(...) _Pragma(GN_STRING(__VA_ARGS__))
#define GN_UNWRAP(...) __VA_ARGS__
#define GN_FIRST(...) GN_FIRST_(__VA_ARGS__, ~)
#define GN_FIRST_(first, ...) first
#define GN_SECOND(...) GN_SECOND_(__VA_ARGS__, ~)
#define GN_SECOND_(first, second, ...) second

/* The number of arguments, from 1 to 64. */
#define GN_COUNT(...)                                                                                                \
  GN_COUNT_(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, \
            41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16,  \
            15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define GN_COUNT_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, \
                  a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, a42,  \
                  a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, a61, a62,  \
                  a63, a64, count, ...)                                                                                \
  count

/* Expands f(context, item) for each item after the first. C11 has no empty argument lists, so a list that may be empty
 * travels behind one item that is always there. */
#define GN_EACH(f, context, ...) GN_CAT(GN_EACH_, GN_COUNT(__VA_ARGS__))(f, context, __VA_ARGS__, ~)
#define GN_EACH_1(...)
#define GN_EACH_2(f, c, skip, x, ...) f(c, x) GN_EACH_1(f, c, ~, __VA_ARGS__)
#define GN_EACH_3(f, c, skip, x, ...) f(c, x) GN_EACH_2(f, c, ~, __VA_ARGS__)
#define GN_EACH_4(f, c, skip, x, ...) f(c, x) GN_EACH_3(f, c, ~, __VA_ARGS__)
#define GN_EACH_5(f, c, skip, x, ...) f(c, x) GN_EACH_4(f, c, ~, __VA_ARGS__)
#define GN_EACH_6(f, c, skip, x, ...) f(c, x) GN_EACH_5(f, c, ~, __VA_ARGS__)
#define GN_EACH_7(f, c, skip, x, ...) f(c, x) GN_EACH_6(f, c, ~, __VA_ARGS__)
#define GN_EACH_8(f, c, skip, x, ...) f(c, x) GN_EACH_7(f, c, ~, __VA_ARGS__)
#define GN_EACH_9(f, c, skip, x, ...) f(c, x) GN_EACH_8(f, c, ~, __VA_ARGS__)
#define GN_EACH_10(f, c, skip, x, ...) f(c, x) GN_EACH_9(f, c, ~, __VA_ARGS__)
#define GN_EACH_11(f, c, skip, x, ...) f(c, x) GN_EACH_10(f, c, ~, __VA_ARGS__)
#define GN_EACH_12(f, c, skip, x, ...) f(c, x) GN_EACH_11(f, c, ~, __VA_ARGS__)
#define GN_EACH_13(f, c, skip, x, ...) f(c, x) GN_EACH_12(f, c, ~, __VA_ARGS__)
#define GN_EACH_14(f, c, skip, x, ...) f(c, x) GN_EACH_13(f, c, ~, __VA_ARGS__)
#define GN_EACH_15(f, c, skip, x, ...) f(c, x) GN_EACH_14(f, c, ~, __VA_ARGS__)
#define GN_EACH_16(f, c, skip, x, ...) f(c, x) GN_EACH_15(f, c, ~, __VA_ARGS__)
#define GN_EACH_17(f, c, skip, x, ...) f(c, x) GN_EACH_16(f, c, ~, __VA_ARGS__)
#define GN_EACH_18(f, c, skip, x, ...) f(c, x) GN_EACH_17(f, c, ~, __VA_ARGS__)
#define GN_EACH_19(f, c, skip, x, ...) f(c, x) GN_EACH_18(f, c, ~, __VA_ARGS__)
#define GN_EACH_20(f, c, skip, x, ...) f(c, x) GN_EACH_19(f, c, ~, __VA_ARGS__)
#define GN_EACH_21(f, c, skip, x, ...) f(c, x) GN_EACH_20(f, c, ~, __VA_ARGS__)
#define GN_EACH_22(f, c, skip, x, ...) f(c, x) GN_EACH_21(f, c, ~, __VA_ARGS__)
#define GN_EACH_23(f, c, skip, x, ...) f(c, x) GN_EACH_22(f, c, ~, __VA_ARGS__)
#define GN_EACH_24(f, c, skip, x, ...) f(c, x) GN_EACH_23(f, c, ~, __VA_ARGS__)
#define GN_EACH_25(f, c, skip, x, ...) f(c, x) GN_EACH_24(f, c, ~, __VA_ARGS__)
#define GN_EACH_26(f, c, skip, x, ...) f(c, x) GN_EACH_25(f, c, ~, __VA_ARGS__)
#define GN_EACH_27(f, c, skip, x, ...) f(c, x) GN_EACH_26(f, c, ~, __VA_ARGS__)
#define GN_EACH_28(f, c, skip, x, ...) f(c, x) GN_EACH_27(f, c, ~, __VA_ARGS__)
#define GN_EACH_29(f, c, skip, x, ...) f(c, x) GN_EACH_28(f, c, ~, __VA_ARGS__)
#define GN_EACH_30(f, c, skip, x, ...) f(c, x) GN_EACH_29(f, c, ~, __VA_ARGS__)
#define GN_EACH_31(f, c, skip, x, ...) f(c, x) GN_EACH_30(f, c, ~, __VA_ARGS__)
#define GN_EACH_32(f, c, skip, x, ...) f(c, x) GN_EACH_31(f, c, ~, __VA_ARGS__)
#define GN_EACH_33(f, c, skip, x, ...) f(c, x) GN_EACH_32(f, c, ~, __VA_ARGS__)
#define GN_EACH_34(f, c, skip, x, ...) f(c, x) GN_EACH_33(f, c, ~, __VA_ARGS__)
#define GN_EACH_35(f, c, skip, x, ...) f(c, x) GN_EACH_34(f, c, ~, __VA_ARGS__)
#define GN_EACH_36(f, c, skip, x, ...) f(c, x) GN_EACH_35(f, c, ~, __VA_ARGS__)
#define GN_EACH_37(f, c, skip, x, ...) f(c, x) GN_EACH_36(f, c, ~, __VA_ARGS__)
#define GN_EACH_38(f, c, skip, x, ...) f(c, x) GN_EACH_37(f, c, ~, __VA_ARGS__)
#define GN_EACH_39(f, c, skip, x, ...) f(c, x) GN_EACH_38(f, c, ~, __VA_ARGS__)
#define GN_EACH_40(f, c, skip, x, ...) f(c, x) GN_EACH_39(f, c, ~, __VA_ARGS__)
#define GN_EACH_41(f, c, skip, x, ...) f(c, x) GN_EACH_40(f, c, ~, __VA_ARGS__)
#define GN_EACH_42(f, c, skip, x, ...) f(c, x) GN_EACH_41(f, c, ~, __VA_ARGS__)
#define GN_EACH_43(f, c, skip, x, ...) f(c, x) GN_EACH_42(f, c, ~, __VA_ARGS__)
#define GN_EACH_44(f, c, skip, x, ...) f(c, x) GN_EACH_43(f, c, ~, __VA_ARGS__)
#define GN_EACH_45(f, c, skip, x, ...) f(c, x) GN_EACH_44(f, c, ~, __VA_ARGS__)
#define GN_EACH_46(f, c, skip, x, ...) f(c, x) GN_EACH_45(f, c, ~, __VA_ARGS__)
#define GN_EACH_47(f, c, skip, x, ...) f(c, x) GN_EACH_46(f, c, ~, __VA_ARGS__)
#define GN_EACH_48(f, c, skip, x, ...) f(c, x) GN_EACH_47(f, c, ~, __VA_ARGS__)
#define GN_EACH_49(f, c, skip, x, ...) f(c, x) GN_EACH_48(f, c, ~, __VA_ARGS__)
#define GN_EACH_50(f, c, skip, x, ...) f(c, x) GN_EACH_49(f, c, ~, __VA_ARGS__)
#define GN_EACH_51(f, c, skip, x, ...) f(c, x) GN_EACH_50(f, c, ~, __VA_ARGS__)
#define GN_EACH_52(f, c, skip, x, ...) f(c, x) GN_EACH_51(f, c, ~, __VA_ARGS__)
#define GN_EACH_53(f, c, skip, x, ...) f(c, x) GN_EACH_52(f, c, ~, __VA_ARGS__)
#define GN_EACH_54(f, c, skip, x, ...) f(c, x) GN_EACH_53(f, c, ~, __VA_ARGS__)
#define GN_EACH_55(f, c, skip, x, ...) f(c, x) GN_EACH_54(f, c, ~, __VA_ARGS__)
#define GN_EACH_56(f, c, skip, x, ...) f(c, x) GN_EACH_55(f, c, ~, __VA_ARGS__)
#define GN_EACH_57(f, c, skip, x, ...) f(c, x) GN_EACH_56(f, c, ~, __VA_ARGS__)
#define GN_EACH_58(f, c, skip, x, ...) f(c, x) GN_EACH_57(f, c, ~, __VA_ARGS__)
#define GN_EACH_59(f, c, skip, x, ...) f(c, x) GN_EACH_58(f, c, ~, __VA_ARGS__)
#define GN_EACH_60(f, c, skip, x, ...) f(c, x) GN_EACH_59(f, c, ~, __VA_ARGS__)
#define GN_EACH_61(f, c, skip, x, ...) f(c, x) GN_EACH_60(f, c, ~, __VA_ARGS__)
#define GN_EACH_62(f, c, skip, x, ...) f(c, x) GN_EACH_61(f, c, ~, __VA_ARGS__)
#define GN_EACH_63(f, c, skip, x, ...) f(c, x) GN_EACH_62(f, c, ~, __VA_ARGS__)
#define GN_EACH_64(f, c, skip, x, ...) f(c, x) GN_EACH_63(f, c, ~, __VA_ARGS__)

/* Expands f(context, position, item) for each of 1 to 8 items. */
#define GN_ENUMERATE(f, context, ...) GN_CAT(GN_ENUMERATE_, GN_COUNT(__VA_ARGS__))(f, context, __VA_ARGS__)
#define GN_ENUMERATE_1(f, c, i) f(c, 0, i)
#define GN_ENUMERATE_2(f, c, i, j) GN_ENUMERATE_1(f, c, i) f(c, 1, j)
#define GN_ENUMERATE_3(f, c, i, j, k) GN_ENUMERATE_2(f, c, i, j) f(c, 2, k)
#define GN_ENUMERATE_4(f, c, i, j, k, l) GN_ENUMERATE_3(f, c, i, j, k) f(c, 3, l)
#define GN_ENUMERATE_5(f, c, i, j, k, l, m) GN_ENUMERATE_4(f, c, i, j, k, l) f(c, 4, m)
#define GN_ENUMERATE_6(f, c, i, j, k, l, m, n) GN_ENUMERATE_5(f, c, i, j, k, l, m) f(c, 5, n)
#define GN_ENUMERATE_7(f, c, i, j, k, l, m, n, o) GN_ENUMERATE_6(f, c, i, j, k, l, m, n) f(c, 6, o)
#define GN_ENUMERATE_8(f, c, i, j, k, l, m, n, o, p) GN_ENUMERATE_7(f, c, i, j, k, l, m, n, o) f(c, 7, p)

/* Expands f(context, a, b) for each of 1 to 8 pairs. */
#define GN_EACH_PAIR(f, context, ...) GN_CAT(GN_PAIRS_OF_, GN_COUNT(__VA_ARGS__))(f, context, __VA_ARGS__)
#define GN_PAIRS_OF_2(f, c, a, b) f(c, a, b)
#define GN_PAIRS_OF_4(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_2(f, c, __VA_ARGS__)
#define GN_PAIRS_OF_6(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_4(f, c, __VA_ARGS__)
#define GN_PAIRS_OF_8(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_6(f, c, __VA_ARGS__)
#define GN_PAIRS_OF_10(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_8(f, c, __VA_ARGS__)
#define GN_PAIRS_OF_12(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_10(f, c, __VA_ARGS__)
#define GN_PAIRS_OF_14(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_12(f, c, __VA_ARGS__)
#define GN_PAIRS_OF_16(f, c, a, b, ...) f(c, a, b) GN_PAIRS_OF_14(f, c, __VA_ARGS__)

#endif
