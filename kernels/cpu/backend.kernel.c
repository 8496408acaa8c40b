// The serial and openmp back ends.
#include "kernels/backend.h"

#include "kernels/node_loop.h"

// A macro's name stays itself where the compiler has not defined it as 1.
#define TEXT(macro) #macro
#define IS_DEFINED(macro) (TEXT(macro)[0] == '1')
#define NEED(macro, name) \
  if (IS_DEFINED(macro) && !__builtin_cpu_supports(name)) return name;

#ifdef __x86_64__
// These two must run on a CPU that cannot run the rest of this back end.
#define ANY_CPU __attribute__((target("arch=x86-64")))
ANY_CPU static const char *missing_instructions(void) {
  // clang-format off
  NEED(__SSE4_2__, "sse4.2") NEED(__POPCNT__, "popcnt") NEED(__AVX__, "avx") NEED(__AVX2__, "avx2")
  NEED(__FMA__, "fma") NEED(__BMI__, "bmi") NEED(__BMI2__, "bmi2") NEED(__AVX512F__, "avx512f")
  NEED(__AVX512DQ__, "avx512dq") NEED(__AVX512VL__, "avx512vl") NEED(__AVX512BW__, "avx512bw")
  NEED(__AVX512CD__, "avx512cd") NEED(__AVX512VBMI__, "avx512vbmi") NEED(__AVX512VBMI2__, "avx512vbmi2")
  NEED(__AVX512VPOPCNTDQ__, "avx512vpopcntdq") NEED(__GFNI__, "gfni")
  return NULL;
  // clang-format on
}
#else
#define ANY_CPU
static const char *missing_instructions(void) { return NULL; }
#endif

ANY_CPU static bool open_cpu(Executor *executor) {
  const char *missing = missing_instructions();
  return !missing || fail(executor->status, STATUS_BAD_INPUT,
                          "this program was built for a CPU with %s instructions, which this CPU lacks; "
                          "rebuild it here, or with -DSPH_CPU= and this CPU's name",
                          missing);
}

BACKEND_TABLE(Backend, backend) = {INSTRUCTION_SET, LANES, open_cpu, cpu_sort, cpu_scan};
