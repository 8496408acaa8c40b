// Where things lie in a checkpoint. See docs/restart.md.
#pragma once
#include <hdf5.h>
#include <stdio.h>

#include "physics/fields.h"

// Follows NAME in the name of the file.
#define CHECKPOINT_SUFFIX "_restart.hdf5"

// Every version from 1 up to this opens. A new name that has a fallback needs no new version.
enum { CHECKPOINT_FORMAT_VERSION = 2 };

#define CHECKPOINT_INFO "/RunInfo"
#define CHECKPOINT_NUMBERS "/Run"
#define CHECKPOINT_FIELDS "/Nodes"
#define CHECKPOINT_CHECKSUMS "/Checksums"

// Of a dataset, and of the one that holds its CRC-32.
typedef struct {
  char data[64], checksum[80];
} DatasetPaths;

static inline DatasetPaths dataset_paths(const char *group, const char *name) {
  DatasetPaths paths;
  snprintf(paths.data, sizeof paths.data, "%s/%s", group, name);
  snprintf(paths.checksum, sizeof paths.checksum, CHECKPOINT_CHECKSUMS "%s", paths.data);
  return paths;
}

static inline hid_t field_type(int index) { return index == ID ? H5T_NATIVE_UINT64 : H5T_NATIVE_DOUBLE; }
