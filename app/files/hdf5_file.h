// The few HDF5 operations that the program needs. Objects are named by their full paths. After a failure, which goes
// to the status, the calls on that file do nothing, so a run of them needs one check at its end.
#pragma once
#include <hdf5.h>

#include "app/files/safe_file.h"

typedef struct {
  hid_t id;
  const char *path;  // for messages
  bool writing, ok;
  Status *status;
} Hdf5File;

// Rank 0 is a scalar, which readers tell from an array of one element.
typedef struct {
  int rank;
  hsize_t size[4];
} Extent;

static inline Extent scalar_extent(void) { return (Extent){0, {1, 1}}; }
static inline Extent table_extent(hsize_t rows, hsize_t columns) {
  return (Extent){columns == 1 ? 1 : 2, {rows, columns}};
}
static inline Extent array_extent(hsize_t count) { return table_extent(count, 1); }

// A box within a dataset.
typedef struct {
  hsize_t first[4];
  Extent extent;
} Part;

// Call first, and before MPI starts, or parallel HDF5 has MPI_Finalize run a clean-up that crashes after a failed
// write.
void hdf5_start(void);

// Failures are STATUS_RUN_FAILED in a file that is created, and STATUS_BAD_INPUT in one that is opened.
Hdf5File hdf5_create(const SafeFile *target, Status *status);
Hdf5File hdf5_create_checked(const SafeFile *target, Status *status);  // its structure has checksums
Hdf5File hdf5_reopen(const SafeFile *target, hid_t access_properties, Status *status);
Hdf5File hdf5_open(const char *path, Status *status);

// Returns whether everything since the file was opened went well.
bool hdf5_close(Hdf5File *file);

// Takes the result of a library call about `object`, which may be NULL, and returns file->ok.
bool hdf5_check(Hdf5File *file, hid_t result, const char *object);

void hdf5_write_group(Hdf5File *file, const char *path);
void hdf5_write_link(Hdf5File *file, const char *path, const char *target);
void hdf5_write_dataset(Hdf5File *file, const char *path, hid_t type, Extent extent, const void *data);
// Sets a dataset's place in the file, so that writing its parts changes nothing else.
void hdf5_reserve_dataset(Hdf5File *file, const char *path, hid_t stored_type, Extent extent);
void hdf5_write_part(Hdf5File *file, const char *path, hid_t type, Part part, const void *data);
void hdf5_write_text(Hdf5File *file, const char *path, const char *text);
void hdf5_write_attribute(Hdf5File *file, const char *path, const char *name, hid_t type, Extent extent,
                          const void *data);
void hdf5_write_text_attribute(Hdf5File *file, const char *path, const char *name, const char *text);

typedef enum { NUMBER_REAL, NUMBER_SIGNED, NUMBER_UNSIGNED } NumberKind;

// A dataset of numbers, widened to 64 bits.
typedef struct {
  NumberKind kind;
  size_t rows, columns;
  void *values;  // the caller frees them, whatever the outcome
} Table;

bool hdf5_has(const Hdf5File *file, const char *path);
bool hdf5_read_table(Hdf5File *file, const char *path, Table *table);

// Refuses a dataset whose extent is not `whole`.
bool hdf5_read_part(Hdf5File *file, const char *path, hid_t type, Extent whole, Part part, void *data);

// The caller frees it. NULL, but no failure, if the dataset is not one string of a fixed and modest length.
char *hdf5_read_text(Hdf5File *file, const char *path);

// Of its values; 0 if the object has no such attribute.
int64_t hdf5_attribute_count(Hdf5File *file, const char *path, const char *name);

// Reads exactly `count` numbers. Returns false, but is no failure, if the object has no such attribute.
bool hdf5_read_attribute(Hdf5File *file, const char *path, const char *name, int count, double *values);
