// A pass's records on a CPU: each in consecutive numbers, padded to whole chunks. Part of pair_pass.h.
#pragma once

KERNEL_FN void pack_nodes(const Args *args, Form form, Nodes n, int first_record, View records) {
  real field[IN_CAPACITY] = {0};
  pack_in(args, form, n, field);

  const int stride = in_stride(form);
  scalar unwanted[IN_CAPACITY], *to[LANES];
  UNROLL FOR_EACH_LANE (l) {
    to[l] = l < n.count
                ? ALIGNED_RECORD(WRITE_SPAN(scalar, records, (size_t)(first_record + n.first + l) * stride, stride))
                : unwanted;
  }
  UNROLL for (int f = 0; f < IN_CAPACITY; f += CHUNK) {
    if (f < stride) store_chunks(to, f, field + f);
  }
}

KERNEL_FN void copy_record(scalar *to, const scalar *from, int stride) {
  for (int f = 0; f < stride; f += CHUNK) {
    scalar chunk[CHUNK];
    UNROLL for (int k = 0; k < CHUNK; k++) chunk[k] = ALIGNED_RECORD(from + f)[k];
    UNROLL for (int k = 0; k < CHUNK; k++) ALIGNED_RECORD(to + f)[k] = chunk[k];
  }
}

static void pack_ghosts(Executor *executor, Form form, const RecordSet *shared, View records) {
  const int blocks = block_count(shared->ghost_count, BLOCK);
  PARALLEL_FOR(executor, blocks, static)
  for (int block = 0; block < blocks; block++) {
    const RecordSet set = *shared;  // a copy, which no store can alias
    const RecordLayout layout = in_layout(form);
    const int stride = whole_chunks(layout.size);
    for (int g = block * BLOCK, end = block_end(g, BLOCK, set.ghost_count); g < end; g++) {
      const Ghost ghost = READ(Ghost, set.ghosts, g);
      scalar *to = WRITE_SPAN(scalar, records, ((size_t)set.first + set.nodes + g) * stride, stride);
      copy_record(to, READ_SPAN(scalar, records, (size_t)stride * ghost.source, stride), stride);
      turn_to_image(&set, ghost, layout, IN_CAPACITY, to);
    }
  }
}
