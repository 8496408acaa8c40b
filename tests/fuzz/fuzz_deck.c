// libFuzzer's target: reads some bytes as a deck, as far as --check would.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/checkpoint/checkpoint.h"
#include "app/files/hdf5_file.h"
#include "app/run/problem.h"

// A deck may ask for billions of nodes, and to make them is slow, but no fault.
enum { MOST_SITES = 2000 };

static void make_nodes(Setup *setup) {
  int64_t sites = 0;
  for (int i = 0; i < setup->region_count; i++) sites += setup->regions[i].sites;
  if (sites <= MOST_SITES && setup_count(setup)) setup_survey(setup);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  hdf5_start();
  const int file = memfd_create("deck", 0);
  if (write(file, data, size) != (ssize_t)size) abort();
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);

  Status status = {0};
  Ranks ranks = ranks_alone(&status);
  const Options options = {path, .execution = {.backend = BACKEND_DEFAULT, .ranks = &ranks}};
  Problem problem;
  if (problem_read(&problem, &options, &status)) {
    Deck *deck = &problem.deck;
    deck_print(deck);
    if (!deck_keeps_settings(deck, fixed_settings(deck), "itself")) abort();
    make_nodes(&problem.setup);
  } else if (status.code != STATUS_BAD_INPUT) {
    abort();
  }
  deck_free(&problem.deck);
  close(file);
  return 0;
}
