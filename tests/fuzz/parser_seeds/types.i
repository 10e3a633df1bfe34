# 1 "a \"b\"\303.c" 3
#pragma pack(push, 1)
struct packed { char c; long l; };
#pragma pack(pop)
typedef enum e { A = -1, B = 'a' << 2, C = sizeof(int) ? 1 : 0 } e;
typedef struct s { unsigned a : 3, : 0; union { float f[2]; _Alignas(16) e b; }; struct s *next; int (*call)(int, ...); } s;
static const s table[] = {[1] = {.a = 1, .f[1] = 2}, {1, 2}}, *const first = table;
static const char text[] = u8"a\n" "b";
typedef struct grid grid;
void k_gn_body(s x, __attribute__((gn_fixed)) int n) {
  typeof(x.a + 1L) y = __builtin_offsetof(s, f[1]) + _Alignof(s) + sizeof(char[n]);
  __auto_type z = _Generic(y, long: (s){.b = B}.b, default: text[0x1u]);
  double _Complex w = __builtin_complex(1.0, 2.) * 1.0iF + __builtin_inff();
  char (*rows[2])[3] = {0, (void *)first};
  __real__ w += !z ? x.next->call(1) : __builtin_types_compatible_p(e, int);
}
__attribute__((gn_entry)) void k_gn_entry(grid *g) { k_gn_body(*first, 1); }
