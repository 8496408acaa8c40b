// A record is what a pair pass reads or sums for one node, as a row of numbers. The pass lists its members once, in
// calls to the functions below. That one list packs, unpacks, measures and mirrors the record, and leaves out what the
// options in use do not need.
#pragma once
#include "kernels/access.h"
#include "kernels/atomics.h"
#include "kernels/launch.h"

typedef enum { RECORD_MEASURE, RECORD_PACK, RECORD_UNPACK, RECORD_LOCATE } RecordUse;

typedef struct {
  RecordUse use;
  real *field;
  RecordLayout layout;  // so far
  real **members;       // RECORD_LOCATE notes where each is
} Record;

KERNEL_FN Record record_begin(RecordUse use, real *field) {
  const Record record = {use, field, {0, 0, {0, 0, 0}}, NULL};
  return record;
}

// Tells a GPU's compiler that it may move a record in wide words.
#define ALIGNED_RECORD(address) ((scalar *)__builtin_assume_aligned(address, CHUNK_BYTES))

KERNEL_FN int whole_chunks(int size) { return (size + CHUNK - 1) / CHUNK * CHUNK; }

// `axes` has a bit for each axis whose mirror changes this member's sign.
KERNEL_FN void record_member(Record *r, real *value, unsigned axes) {
  const int at = r->layout.size++;
  if (r->use == RECORD_PACK) r->field[at] = *value;
  if (r->use == RECORD_UNPACK) *value = r->field[at];
  if (r->use == RECORD_LOCATE) r->members[at] = value;
  if (!axes) return;
  r->layout.odd[0] |= (uint64_t)(axes & 1) << at;
  r->layout.odd[1] |= (uint64_t)(axes >> 1 & 1) << at;
  r->layout.odd[2] |= (uint64_t)(axes >> 2 & 1) << at;
}

KERNEL_FN void record_row(Record *r, Vec *v, unsigned axes) {
  record_member(r, &v->x, axes ^ 1), record_member(r, &v->y, axes ^ 2), record_member(r, &v->z, axes ^ 4);
}

KERNEL_FN void record_real(Record *r, real *value) { record_member(r, value, 0); }
KERNEL_FN void record_vec(Record *r, Vec *v) { record_row(r, v, 0); }
KERNEL_FN void record_tensor(Record *r, Tensor *t) {
  record_row(r, &t->x, 1), record_row(r, &t->y, 2), record_row(r, &t->z, 4);
}
KERNEL_FN void record_upper_half(Record *r, Tensor *t) {
  record_row(r, &t->x, 1), record_member(r, &t->y.y, 0), record_member(r, &t->y.z, 6), record_member(r, &t->z.z, 0);
}
KERNEL_FN void record_sym(Record *r, Sym *s) {
  record_member(r, &s->xx, 0), record_member(r, &s->xy, 3), record_member(r, &s->xz, 5);
  record_member(r, &s->yy, 0), record_member(r, &s->yz, 6), record_member(r, &s->zz, 0);
}

// In a record of sums, the members from here on take the maximum instead, starting from 0.
KERNEL_FN void record_maxima(Record *r) { r->layout.maxima = ~(uint64_t)0 << r->layout.size; }

// Combines a packed record, of at most `capacity` members, with a record that threads share.
KERNEL_FN void record_combine_atomic(RecordLayout layout, int capacity, scalar *to, const scalar *gain) {
  UNROLL for (int at = 0; at < capacity; at++) {
    if (at >= layout.size) break;
    if (layout.maxima >> at & 1) {
      atomic_max(to + at, gain[at]);
    } else {
      atomic_add(to + at, gain[at]);
    }
  }
}
