// How kernels reach memory: always through a view, so that checked builds see every use.
#pragma once
#include <string.h>

#include "kernels/math/tensor.h"
#include "memory/field.h"

#ifdef SPH_EMULATED
#include "kernels/device/emulated/emulator.h"
#define view_address(view, access, offset, bytes) emulated_address(view, access, offset, bytes, SOURCE_LINE)
#else
// Code outside the back ends is never hot, so it is always checked.
KERNEL_FN void *view_address(View view, Access access, size_t offset, size_t bytes) {
#if !defined(SPH_BACKEND) || (defined(SPH_CHECKED) && !defined(SPH_GPU))
  if (!view_check(view, SPACE_HOST, access, offset, bytes)) return view_refusal(bytes);
#endif
  (void)access, (void)bytes;
  return (char *)view.data + offset;
}
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot stand in parentheses
// `count` elements of a view, from `index` on; and one element.
#define READ_SPAN(Type, view, index, count) \
  ((const Type *)view_address(view, ACCESS_READ, sizeof(Type) * (size_t)(index), sizeof(Type) * (count)))
#define WRITE_SPAN(Type, view, index, count) \
  ((Type *)view_address(view, ACCESS_WRITE, sizeof(Type) * (size_t)(index), sizeof(Type) * (count)))
#define ATOMIC_SPAN(Type, view, index, count) \
  ((Type *)view_address(view, ACCESS_ATOMIC, sizeof(Type) * (size_t)(index), sizeof(Type) * (count)))
#define READ(Type, view, index) (*READ_SPAN(Type, view, index, 1))
#define WRITE(Type, view, index) (*WRITE_SPAN(Type, view, index, 1))
// NOLINTEND(bugprone-macro-parentheses)

KERNEL_FN size_t field_index(View field, int component, int node) { return (size_t)component * field.stride + node; }

// A GPU's compiler would make a memcpy move one byte at a time.
#ifdef SPH_GPU
#define COPY_LANES(to, from) (*(to) = *(from))
#else
#define COPY_LANES(to, from) memcpy(to, from, sizeof(*(to)) > sizeof(*(from)) ? sizeof(*(to)) : sizeof(*(from)))
#endif
// NOLINTBEGIN(bugprone-*): types stand bare, and the lanes' size is the larger
#define LANE_ACCESS(Lanes, Element, load_name, store_name) \
  KERNEL_FN Lanes load_name(const Element *from) {         \
    Lanes x;                                               \
    COPY_LANES(&x, from);                                  \
    return x;                                              \
  }                                                        \
  KERNEL_FN void store_name(Element *to, Lanes x) { COPY_LANES(to, &x); }
LANE_ACCESS(real, scalar, load_lanes, store_lanes)
LANE_ACCESS(wide, double, load_doubles, store_doubles)
LANE_ACCESS(ints, int, load_ints, store_ints)
// NOLINTEND(bugprone-*)

// Consecutive nodes, one a lane. Lanes from `count` on load values of no meaning, and are never stored.
typedef struct {
  int first, count;
} Nodes;

KERNEL_FN Nodes nodes_from(int first, int end) {
  const Nodes nodes = {first, LANES == 1 || end - first > LANES ? LANES : end - first};
  return nodes;
}

KERNEL_FN wide load_wide(View field, int component, int first) {
  return load_doubles(READ_SPAN(double, field, field_index(field, component, first), LANES));
}

// Fields hold doubles in the user's units, which single precision converts as it loads and stores.
KERNEL_FN real load_component(View field, int component, Nodes n) {
  return CONVERT(load_wide(field, component, n.first) * BY_PRECISION(1, power_of_two(-field.exponent)), real);
}
KERNEL_FN wide as_stored(View field, real x) {
  return (void)field, CONVERT(x, wide) * BY_PRECISION(1, power_of_two(field.exponent));
}

KERNEL_FN void store_component(View field, int component, Nodes n, real x) {
  double *to = WRITE_SPAN(double, field, field_index(field, component, n.first), n.count);
  if (n.count == LANES) {
    store_doubles(to, as_stored(field, x));
  } else {
    double lanes[LANES];
    store_doubles(lanes, as_stored(field, x));
    memcpy(to, lanes, sizeof(double) * n.count);
  }
}

// The other nodes keep every bit of their value.
KERNEL_FN void store_where(mask chosen, View field, Nodes n, real x) {
  const unsigned bits = mask_bits(chosen & first_lanes(n.count));
  if (bits == (1u << n.count) - 1) {
    store_component(field, 0, n, x);
    return;
  }
  wide values = as_stored(field, x);
  FOR_EACH_LANE (l) {
    if (bits >> l & 1) WRITE(double, field, n.first + l) = LANE(values, l);
  }
}

KERNEL_FN Vec load_components(View field, int first, Nodes n) {
  return vec(load_component(field, first, n), load_component(field, first + 1, n), load_component(field, first + 2, n));
}
KERNEL_FN void store_components(View field, int first, Nodes n, Vec v) {
  store_component(field, first, n, v.x), store_component(field, first + 1, n, v.y);
  store_component(field, first + 2, n, v.z);
}

KERNEL_FN real load(View field, Nodes n) { return load_component(field, 0, n); }
KERNEL_FN Vec load_vec(View field, Nodes n) { return load_components(field, 0, n); }
KERNEL_FN Sym load_sym_components(View field, int first, Nodes n) {
  return sym_of_halves(load_components(field, first, n), load_components(field, first + 3, n));
}
KERNEL_FN Sym load_sym(View field, Nodes n) { return load_sym_components(field, 0, n); }
KERNEL_FN Tensor load_tensor(View field, Nodes n) {
  return tensor(load_components(field, 0, n), load_components(field, 3, n), load_components(field, 6, n));
}

KERNEL_FN void store(View field, Nodes n, real x) { store_component(field, 0, n, x); }
KERNEL_FN void store_vec(View field, Nodes n, Vec v) { store_components(field, 0, n, v); }
KERNEL_FN void store_sym_components(View field, int first, Nodes n, Sym s) {
  store_components(field, first, n, vec(s.xx, s.xy, s.xz)),
      store_components(field, first + 3, n, vec(s.yy, s.yz, s.zz));
}
KERNEL_FN void store_sym(View field, Nodes n, Sym s) { store_sym_components(field, 0, n, s); }
KERNEL_FN void store_tensor(View field, Nodes n, Tensor t) {
  store_components(field, 0, n, t.x), store_components(field, 3, n, t.y), store_components(field, 6, n, t.z);
}
