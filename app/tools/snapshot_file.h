// What the tools that take one snapshot share.
#pragma once
#include "app/files/hdf5_file.h"
#include "physics/fields.h"

// Refuses a file that is no snapshot. Close it whatever the outcome.
Hdf5File snapshot_open(const char *path, double *time, int *dimension, Status *status);

// It must have the field's shape, and as many rows as `first`, which may be the same table.
bool snapshot_read_field(Hdf5File *file, FieldName field, Table *table, const Table *first);

// Fails if anything that was printed is lost.
bool finish_printing(Status *status);
