// A device without a GPU. It runs the device launchers' own source, and checks every access that they make.
#pragma once
#include "kernels/executor.h"

extern const DeviceMemory emulated_memory;

// One thread's work, given its place in the launch.
typedef void EmulatedThread(const void *args, const ThreadMesh *mesh, const Halt *halt, const unsigned *block,
                            const unsigned *thread);

// Runs the blocks in shuffled order, on several host threads.
void emulated_launch(Executor *executor, const char *name, EmulatedThread *thread, const ThreadMesh *mesh,
                     const void *args);

// Where a thread of the launch in progress finds these bytes. A misused view fails the run, and so does a word that two
// threads write, unless both do so atomically. Each word remembers its last writer, so that needs no lucky timing.
// Counts are kept for each `site`, which is a SOURCE_LINE.
void *emulated_address(View view, Access access, size_t offset, size_t bytes, const char *site);
#define LINE_DIGITS(line) #line
#define LINE_TEXT(line) LINE_DIGITS(line)
#define SOURCE_LINE __FILE__ ":" LINE_TEXT(__LINE__)

// For the counts: the thread begins a trip of a loop in which a warp's lanes part, or has left that loop.
void emulated_next_trip(void);
void emulated_end_trips(void);

// The same for the stand-ins of CUB, which use whole views between launches. NULL for a misused view.
void *emulated_data(View view, Access access);
