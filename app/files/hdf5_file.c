#include "app/files/hdf5_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "memory/space.h"

enum { REASON_SIZE = 256, MAX_TEXT_BYTES = 1 << 26 };

// The library gives the system's error number only inside the text of its innermost error.
static herr_t describe_error(unsigned depth, const H5E_error2_t *error, void *reason) {
  if (depth > 0) return 0;
  const char *marker = "errno = ", *found = strstr(error->desc, marker);
  int number = found ? (int)strtol(found + strlen(marker), NULL, 10) : 0;
  const char *text = number ? strerror(number) : error->desc;
  if (number == EWOULDBLOCK)
    text = "another program holds it open for writing; close it there, or set HDF5_USE_FILE_LOCKING=FALSE";
  if (error->min_num == H5E_NOTHDF5) text = "it is not an HDF5 file";
  snprintf(reason, REASON_SIZE, "%s", text);
  return 0;
}

static bool refuse(Hdf5File *file, const char *object, const char *reason) {
  file->ok = false;
  if (file->writing) return fail(file->status, STATUS_RUN_FAILED, "cannot write %s: %s", file->path, reason);
  return fail(file->status, STATUS_BAD_INPUT, "cannot read %s%s%s: %s", object ? object : "", object ? " in " : "",
              file->path, reason);
}

bool hdf5_check(Hdf5File *file, hid_t result, const char *object) {
  if (result >= 0 || !file->ok) return file->ok;
  char reason[REASON_SIZE] = "the HDF5 library failed";
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, describe_error, reason);
  return refuse(file, object, reason);
}

// Many cluster file systems have no flock, and our files need no lock, as they are written under another name. Unlike
// H5Pset_file_locking, the variable reaches every open, and works before HDF5 1.10.7.
void hdf5_start(void) {
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", false);
  H5dont_atexit();  // its clean-up crashes on a file that could not be closed, as on a full disk
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

// Without times in the file, equal runs give equal bytes.
static hid_t timeless_properties(Hdf5File *file, hid_t property_class) {
  hid_t properties = H5Pcreate(property_class);
  hdf5_check(file, H5Pset_obj_track_times(properties, false), NULL);
  return properties;
}

static Hdf5File create(const SafeFile *target, hid_t access_properties, Status *status) {
  Hdf5File file = {.path = target->path, .writing = true, .ok = true, .status = status};
  hid_t properties = timeless_properties(&file, H5P_FILE_CREATE);
  file.id = H5Fcreate(target->temporary, H5F_ACC_TRUNC, properties, access_properties);
  hdf5_check(&file, file.id, NULL);
  H5Pclose(properties);
  return file;
}

Hdf5File hdf5_create(const SafeFile *target, Status *status) { return create(target, H5P_DEFAULT, status); }

Hdf5File hdf5_create_checked(const SafeFile *target, Status *status) {
  const hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_V18);
  const Hdf5File file = create(target, properties, status);
  H5Pclose(properties);
  return file;
}

Hdf5File hdf5_reopen(const SafeFile *target, hid_t access_properties, Status *status) {
  Hdf5File file = {.path = target->path, .writing = true, .ok = true, .status = status};
  file.id = H5Fopen(target->temporary, H5F_ACC_RDWR, access_properties);
  hdf5_check(&file, file.id, NULL);
  return file;
}

Hdf5File hdf5_open(const char *path, Status *status) {
  Hdf5File file = {.id = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), .path = path, .ok = true, .status = status};
  hdf5_check(&file, file.id, NULL);
  return file;
}

bool hdf5_close(Hdf5File *file) {
  if (file->id >= 0) hdf5_check(file, H5Fclose(file->id), NULL);
  file->id = H5I_INVALID_HID;
  return file->ok;
}

static hid_t open_dataset(Hdf5File *file, const char *path) {
  const hid_t dataset = file->ok ? H5Dopen2(file->id, path, H5P_DEFAULT) : H5I_INVALID_HID;
  hdf5_check(file, dataset, path);
  return dataset;
}

void hdf5_write_group(Hdf5File *file, const char *path) {
  if (!file->ok) return;
  hid_t properties = timeless_properties(file, H5P_GROUP_CREATE);
  hid_t group = H5Gcreate2(file->id, path, H5P_DEFAULT, properties, H5P_DEFAULT);
  if (hdf5_check(file, group, path)) hdf5_check(file, H5Gclose(group), path);
  H5Pclose(properties);
}

void hdf5_write_link(Hdf5File *file, const char *path, const char *target) {
  if (file->ok) hdf5_check(file, H5Lcreate_soft(target, file->id, path, H5P_DEFAULT, H5P_DEFAULT), path);
}

void hdf5_reserve_dataset(Hdf5File *file, const char *path, hid_t stored_type, Extent extent) {
  if (!file->ok) return;
  hid_t properties = timeless_properties(file, H5P_DATASET_CREATE);
  hdf5_check(file, H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY), path);
  hid_t space = H5Screate_simple(extent.rank, extent.size, NULL);
  hid_t dataset = H5Dcreate2(file->id, path, stored_type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
  if (hdf5_check(file, dataset, path)) hdf5_check(file, H5Dclose(dataset), path);
  H5Sclose(space);
  H5Pclose(properties);
}

void hdf5_write_part(Hdf5File *file, const char *path, hid_t type, Part part, const void *data) {
  const hid_t dataset = open_dataset(file, path);
  if (!file->ok) return;
  hid_t in_memory = H5Screate_simple(part.extent.rank, part.extent.size, NULL), in_file = H5Dget_space(dataset);
  if (part.extent.rank > 0)
    hdf5_check(file, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, part.first, NULL, part.extent.size, NULL), path);
  hdf5_check(file, H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, data), path);
  hdf5_check(file, H5Dclose(dataset), path);
  H5Sclose(in_file);
  H5Sclose(in_memory);
}

void hdf5_write_dataset(Hdf5File *file, const char *path, hid_t type, Extent extent, const void *data) {
  hdf5_reserve_dataset(file, path, type, extent);
  hdf5_write_part(file, path, type, (Part){.extent = extent}, data);
}

void hdf5_write_attribute(Hdf5File *file, const char *path, const char *name, hid_t type, Extent extent,
                          const void *data) {
  if (!file->ok) return;
  hid_t space = H5Screate_simple(extent.rank, extent.size, NULL);
  hid_t attribute = H5Acreate_by_name(file->id, path, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  if (hdf5_check(file, attribute, name)) {
    hdf5_check(file, H5Awrite(attribute, type, data), name);
    hdf5_check(file, H5Aclose(attribute), name);
  }
  H5Sclose(space);
}

// A string type cannot be empty, so empty text is stored as its terminator.
static hid_t text_type(const char *text) {
  hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, *text ? strlen(text) : 1);
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  return type;
}

void hdf5_write_text(Hdf5File *file, const char *path, const char *text) {
  hid_t type = text_type(text);
  hdf5_write_dataset(file, path, type, scalar_extent(), text);
  H5Tclose(type);
}

void hdf5_write_text_attribute(Hdf5File *file, const char *path, const char *name, const char *text) {
  hid_t type = text_type(text);
  hdf5_write_attribute(file, path, name, type, scalar_extent(), text);
  H5Tclose(type);
}

bool hdf5_has(const Hdf5File *file, const char *path) { return file->ok && H5Lexists(file->id, path, H5P_DEFAULT) > 0; }

bool hdf5_read_part(Hdf5File *file, const char *path, hid_t type, Extent whole, Part part, void *data) {
  const hid_t dataset = open_dataset(file, path);
  if (!file->ok) return false;
  const hid_t in_memory = H5Screate_simple(part.extent.rank, part.extent.size, NULL), in_file = H5Dget_space(dataset);
  hsize_t size[H5S_MAX_RANK];
  if (H5Sget_simple_extent_dims(in_file, size, NULL) != whole.rank ||
      memcmp(size, whole.size, sizeof *size * whole.rank) != 0) {
    refuse(file, path, "it has the wrong shape");
  } else {
    hdf5_check(file, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, part.first, NULL, part.extent.size, NULL), path);
    hdf5_check(file, H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, data), path);
  }
  H5Sclose(in_file), H5Sclose(in_memory), H5Dclose(dataset);
  return file->ok;
}

char *hdf5_read_text(Hdf5File *file, const char *path) {
  const hid_t dataset = open_dataset(file, path);
  if (!file->ok) return NULL;
  const hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
  char *text = NULL;
  if (H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 && H5Tget_size(type) <= MAX_TEXT_BYTES &&
      H5Sget_simple_extent_npoints(space) == 1)
    text = calloc(H5Tget_size(type) + 1, 1);
  if (text) hdf5_check(file, H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text), path);
  H5Sclose(space), H5Tclose(type), H5Dclose(dataset);
  return text;
}

static bool describe_table(Hdf5File *file, hid_t dataset, const char *path, Table *table) {
  hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
  int rank = H5Sget_simple_extent_ndims(space);
  H5T_class_t type_class = H5Tget_class(type);
  if ((rank == 1 || rank == 2) && (type_class == H5T_FLOAT || type_class == H5T_INTEGER)) {
    hsize_t size[2] = {1, 1};
    H5Sget_simple_extent_dims(space, size, NULL);
    *table = (Table){NUMBER_REAL, size[0], size[1], NULL};
    if (type_class == H5T_INTEGER) table->kind = H5Tget_sign(type) == H5T_SGN_NONE ? NUMBER_UNSIGNED : NUMBER_SIGNED;
  } else {
    refuse(file, path, "it is not a table of numbers");
  }
  H5Tclose(type);
  H5Sclose(space);
  return file->ok;
}

static bool read_values(Hdf5File *file, hid_t dataset, const char *path, Table *table) {
  size_t count;
  if (__builtin_mul_overflow(table->rows, table->columns, &count) || count > host_capacity() / sizeof(double))
    return refuse(file, path, "it is larger than this machine's memory");
  table->values = calloc(count ? count : 1, sizeof(double));
  if (!table->values) return refuse(file, path, strerror(ENOMEM));
  const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64, H5T_NATIVE_UINT64};
  return hdf5_check(file, H5Dread(dataset, types[table->kind], H5S_ALL, H5S_ALL, H5P_DEFAULT, table->values), path);
}

bool hdf5_read_table(Hdf5File *file, const char *path, Table *table) {
  *table = (Table){0};
  const hid_t dataset = open_dataset(file, path);
  if (!file->ok) return false;
  bool read = describe_table(file, dataset, path, table) && read_values(file, dataset, path, table);
  H5Dclose(dataset);
  return read;
}

int64_t hdf5_attribute_count(Hdf5File *file, const char *path, const char *name) {
  if (!file->ok || H5Aexists_by_name(file->id, path, name, H5P_DEFAULT) <= 0) return 0;
  const hid_t attribute = H5Aopen_by_name(file->id, path, name, H5P_DEFAULT, H5P_DEFAULT);
  if (!hdf5_check(file, attribute, name)) return 0;
  const hid_t space = H5Aget_space(attribute);
  const int64_t count = H5Sget_simple_extent_npoints(space);
  H5Sclose(space);
  H5Aclose(attribute);
  return count;
}

bool hdf5_read_attribute(Hdf5File *file, const char *path, const char *name, int count, double *values) {
  if (!file->ok || H5Aexists_by_name(file->id, path, name, H5P_DEFAULT) <= 0) return false;
  if (hdf5_attribute_count(file, path, name) != count) return refuse(file, name, "it has the wrong number of values");
  const hid_t attribute = H5Aopen_by_name(file->id, path, name, H5P_DEFAULT, H5P_DEFAULT);
  hdf5_check(file, H5Aread(attribute, H5T_NATIVE_DOUBLE, values), name);
  H5Aclose(attribute);
  return file->ok;
}
