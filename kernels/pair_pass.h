// Makes a pass over the pairs for the back end being compiled. Include it last, with these defined:
//
//   PASS                       the name given to DECLARE_PAIR_PASS; in single precision, _mixed is added
//   SHARES                     the indices of the fields that `prepare` reads, which other ranks must send;
//                              WITH(bits, field) is one that only forms with some of those bits read
//   READS, WRITES              the other fields that it needs
//   Args, In, Out              the arguments; what a pair reads of a node; what it sums for a node
//   form_of(args)              the Form of this call
//   FAST_FORMS(DO)             DO(name, form, free) for each form that gets code of its own; the others share one. That
//                              code also serves with any of the bits `free`, which it tests as it runs.
//   DIVIDES_AHEAD              if its own chain is so long that a CPU should find 1 / r a step ahead too
//   list_in(record, form, in), list_out(record, form, out)
//                              their members (record.h); In starts with the position
//   DISPLACEMENT(a, b)         x_ab, unless it is that of the members `x`. It reads at most the first LEADING members,
//                              which are the same in every form.
//   prepare(args, form, nodes, in)
//   interact(args, form, pair, a, b, to_a, to_b)
//                              adds to both ends; where only to_a is wanted, the compiler drops the rest
//   finish(args, form, nodes, sums)
//                              may write any field, since pairs read only records
#pragma once
#include <assert.h>

#include "kernels/images.h"
#include "kernels/node_loop.h"
#include "kernels/pair.h"

#ifndef DISPLACEMENT
#define DISPLACEMENT(a, b) position_difference((a)->x, (b)->x)
#endif
#define HAS_FORM(form, fast, free) (((form) & ~(Form)(free)) == (fast))
#define WITH_FREE(form, fast, free) ((fast) | ((form) & (free)))

#if !defined(PASS) || !defined(SHARES) || !defined(READS) || !defined(WRITES) || !defined(FAST_FORMS)
#error "a pass defines PASS, SHARES, READS, WRITES and FAST_FORMS before it includes this"
#endif
#define PASS_NAME BY_PRECISION(PASS, JOIN(PASS, mixed))

// The first fast form gets the most code of its own.
#define FORM_INDEX(name, fast, free) FORM_##name,
#define IF_FIRST(name, fast, free) FORM_##name == 0 ? (fast):
enum { FAST_FORMS(FORM_INDEX) FORM_general };
enum { USUAL_FORM = FAST_FORMS(IF_FIRST) 0 };

enum {
  LEADING = 8,
  IN_CAPACITY = (sizeof(In) / sizeof(real) + CHUNK - 1) / CHUNK * CHUNK,
  OUT_CAPACITY = (sizeof(Out) / sizeof(real) + CHUNK - 1) / CHUNK * CHUNK
};

static_assert(IN_CAPACITY <= 80 && OUT_CAPACITY <= 64, "a RecordLayout has 64 bits, and few scalars may follow");

KERNEL_FN RecordLayout visit_in(Form form, RecordUse use, In *in, real *field) {
  Record record = record_begin(use, field);
  list_in(&record, form, in);
  return record.layout;
}
KERNEL_FN RecordLayout visit_out(Form form, RecordUse use, Out *out, real *field) {
  Record record = record_begin(use, field);
  list_out(&record, form, out);
  return record.layout;
}

KERNEL_FN RecordLayout in_layout(Form form) {
  In in;
  return visit_in(form, RECORD_MEASURE, &in, NULL);
}
KERNEL_FN RecordLayout out_layout(Form form) {
  Out out;
  return visit_out(form, RECORD_MEASURE, &out, NULL);
}
KERNEL_FN int in_stride(Form form) { return whole_chunks(in_layout(form).size); }
KERNEL_FN int out_stride(Form form) { return whole_chunks(out_layout(form).size); }

KERNEL_FN void pack_out(Form form, Out out, real *field) {
  UNROLL for (int f = 0; f < OUT_CAPACITY; f++) field[f] = zero();
  visit_out(form, RECORD_PACK, &out, field);
}

KERNEL_FN Out unpack_out(Form form, real *field) {
  Out sums = {0};
  visit_out(form, RECORD_UNPACK, &sums, field);
  return sums;
}

// `field` starts as zeros.
KERNEL_FN void pack_in(const Args *args, Form form, Nodes n, real *field) {
  In in = {0};
  prepare(args, form, n, &in);
  visit_in(form, RECORD_PACK, &in, field);
}

#ifdef SPH_DEVICE
#include "kernels/device/pair_pass.h"
#else
#include "kernels/cpu/pair_pass.h"
#endif

static int record_size(const void *args) { return in_stride(form_of((const Args *)args)) / BY_PRECISION(1, 2); }

static void pack_pass(Executor *executor, const void *args, const RecordSet *set, View records) {
  if (is_ok(executor->status)) launch_pack(executor, (const Args *)args, form_of((const Args *)args), set, records);
}

static void sum_pass(Executor *executor, const void *args, const PairListView *pairs, GroupSet rows, View records) {
  // A row that adds to both ends cannot be left out.
  assert(!rows.groups.data || executor->options.accumulate == ACCUMULATE_GATHER);
  if (is_ok(executor->status))
    launch_sum(executor, (const Args *)args, form_of((const Args *)args), pairs, rows, records);
}

#define OR_HAS_FORM(name, fast, free) || HAS_FORM(form_of((const Args *)args), fast, free)
static bool is_fast(const void *args) { return !args FAST_FORMS(OR_HAS_FORM); }

#define WITH(bits, field) (form_of((const Args *)args) & (bits) ? (int)(field) : -1)
static int list_shared(const void *args, int *fields) {
  const int all[] = {SHARES};
  int count = 0;
  for (size_t k = 0; args && k < sizeof all / sizeof *all; k++) {
    if (all[k] >= 0) fields[count++] = all[k];
  }
  return count;
}
#undef WITH

#define WITH(bits, field) field
static const int fields_read[] = {SHARES, READS, -1}, fields_written[] = {WRITES, -1};
BACKEND_TABLE(PairPass, PASS_NAME) = {fields_read, fields_written, list_shared, is_fast,
                                      record_size, pack_pass,      sum_pass};
