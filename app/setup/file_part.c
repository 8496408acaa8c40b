#include "app/setup/file_part.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "app/snapshot/datasets.h"

// A compressed chunk spans many blocks, and is unpacked once only if the cache holds it. SWIFT's are 24 MiB.
enum { CACHE_BYTES = 64 << 20, CACHE_SLOTS = 10007, NAME_SIZE = 128 };

typedef union {
  double real;
  int64_t integer;
  uint64_t natural;
} Number;

#define REFUSE(part, name, format, ...) \
  ((part)->file.ok =                    \
       fail((part)->file.status, STATUS_BAD_INPUT, "%s in %s: " format, name, (part)->file.path, __VA_ARGS__))

bool part_has(const FilePart *part, FieldName field) {
  for (int v = 0; v < NODE_VALUE_COUNT; v++) {
    if (node_values[v].field == field) return part->values[v].name != NULL;
  }
  return false;
}

int part_numbers(FilePart *part, const char *group, const char *name, double values[MOST_ATTRIBUTE_VALUES]) {
  const int64_t stored = hdf5_attribute_count(&part->file, group, name);
  int count = stored < 1 || stored > MOST_ATTRIBUTE_VALUES ? 1 : (int)stored;
  return hdf5_read_attribute(&part->file, group, name, count, values) ? count : 0;
}

double part_first_number(FilePart *part, const char *group, const char *name, double fallback) {
  double values[MOST_ATTRIBUTE_VALUES];
  return part_numbers(part, group, name, values) ? values[0] : fallback;
}

static void check_filters(FilePart *part, const PartDataset *dataset) {
  hid_t properties = H5Dget_create_plist(dataset->id);
  for (int i = 0; i < H5Pget_nfilters(properties); i++) {
    char name[NAME_SIZE] = "";
    H5Z_filter_t filter = H5Pget_filter2(properties, i, NULL, NULL, NULL, sizeof name, name, NULL);
    if (H5Zfilter_avail(filter) <= 0)
      REFUSE(part, dataset->name, "it needs the filter '%s' (number %d), which this HDF5 library lacks", name, filter);
  }
  H5Pclose(properties);
}

static void check_type(FilePart *part, PartDataset *dataset) {
  hid_t type = H5Dget_type(dataset->id);
  if (H5Tget_class(type) == H5T_INTEGER) {
    dataset->kind = H5Tget_sign(type) == H5T_SGN_NONE ? NUMBER_UNSIGNED : NUMBER_SIGNED;
  } else if (H5Tget_class(type) != H5T_FLOAT) {
    REFUSE(part, dataset->name, "%s", "it holds neither reals nor integers");
  }
  H5Tclose(type);
}

// The coordinates set the count of rows.
static void check_shape(FilePart *part, const PartDataset *dataset, int width) {
  hsize_t size[H5S_MAX_RANK] = {0, 1};
  hid_t space = H5Dget_space(dataset->id);
  int rank = H5Sget_simple_extent_dims(space, size, NULL);
  H5Sclose(space);
  if (dataset == &part->values[0]) part->rows = (int64_t)(size[0] < INT64_MAX / 2 ? size[0] : INT64_MAX / 2);
  if (rank != 1 && rank != 2) {
    REFUSE(part, dataset->name, "it has %d axes, where a table has 1 or 2", rank);
  } else if (size[0] != (hsize_t)part->rows || (size[1] != (hsize_t)width && size[0] > 0)) {
    REFUSE(part, dataset->name, "its shape is (%llu, %llu), and must be (%" PRId64 ", %d)", (unsigned long long)size[0],
           (unsigned long long)size[1], part->rows, width);
  }
}

static void open_dataset(FilePart *part, PartDataset *dataset, FieldName field, const char *alias) {
  const char *const names[] = {dataset_name(field), alias, NULL};
  for (int i = 0; names[i] && !dataset->name; i++) {
    const char *path = NODE_PATH(names[i]);
    if (!hdf5_has(&part->file, path)) continue;
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, CACHE_SLOTS, CACHE_BYTES, 1);
    dataset->id = H5Dopen2(part->file.id, path, access);
    if (hdf5_check(&part->file, dataset->id, names[i])) {
      dataset->name = names[i];
      check_type(part, dataset);
      check_shape(part, dataset, (int)field_specs[field].shape);
      check_filters(part, dataset);
    }
    H5Pclose(access);
  }
}

static void read_header(FilePart *part) {
  const int dimension = part->settings->domain.dimension;
  const double stated = part_first_number(part, "/Header", "Dimension", dimension);
  if (stated != dimension) REFUSE(part, "Dimension", "it is %g, but the deck's is %d", stated, dimension);
  const bool has_rings = part_first_number(part, "/Header", "Axisymmetric", 0) != 0;
  if (has_rings && !part->settings->domain.rings)
    REFUSE(part, "Axisymmetric", "%s", "the masses are those of rings, but the deck lacks geometry = rz");
  if (!has_rings && part->settings->domain.rings && part_first_number(part, "/Header", "KernelExtent", 0) != 0)
    REFUSE(part, "Masses", "%s", "the snapshot is of a plane run, but the deck has geometry = rz");
  part->common_mass = part_first_number(part, "/Header", "MassTable", 0);
  part->holds_entropy = part_first_number(part, "/Header", "Flag_Entropy_ICs", 0) != 0;
  part->support_per_length = part_first_number(part, "/HydroScheme", "Kernel gamma", 1);
  if (!(part->support_per_length > 0 && isfinite(part->support_per_length)))
    REFUSE(part, "Kernel gamma", "must be greater than 0, but is %g", part->support_per_length);
}

bool part_open(FilePart *part, const char *path, const Settings *settings, Status *status) {
  *part = (FilePart){.file = hdf5_open(path, status), .settings = settings};
  read_header(part);
  for (int v = 0; v < NODE_VALUE_COUNT; v++) {
    const NodeValue *value = &node_values[v];
    if (value->field == ENERGY && part->holds_entropy) continue;
    open_dataset(part, &part->values[v], value->field, value->alias);
    if (part->rows == 0) return part->file.ok;
  }
  open_dataset(part, &part->ids, ID, NULL);
  if (!part_has(part, MASS) && part->common_mass == 0)
    REFUSE(part, dataset_name(MASS), "%s", "there is no such dataset, and no mass in MassTable either");
  return part->file.ok;
}

void part_close(FilePart *part) {
  for (int v = 0; v < NODE_VALUE_COUNT; v++) {
    if (part->values[v].name) H5Dclose(part->values[v].id);
  }
  if (part->ids.name) H5Dclose(part->ids.id);
  hdf5_close(&part->file);
}

static bool read_rows(FilePart *part, const PartDataset *dataset, hid_t type, int64_t first, int count, int width,
                      Number *numbers) {
  if (!part->file.ok) return false;
  const hsize_t start[2] = {first, 0}, size[2] = {count, width};
  hid_t stored = H5Dget_space(dataset->id), block = H5Screate_simple(H5Sget_simple_extent_ndims(stored), size, NULL);
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, size, NULL);
  hdf5_check(&part->file, H5Dread(dataset->id, type, block, stored, H5P_DEFAULT, numbers), dataset->name);
  H5Sclose(block);
  H5Sclose(stored);
  return part->file.ok;
}

static void read_ids(FilePart *part, int64_t first, int count, Number *numbers, Node *nodes) {
  const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64, H5T_NATIVE_UINT64};
  const NumberKind kind = part->ids.kind;
  read_rows(part, &part->ids, types[kind], first, count, 1, numbers);
  for (int i = 0; i < count && part->file.ok; i++) {
    const double id = kind == NUMBER_REAL ? numbers[i].real : (double)numbers[i].integer;
    if (kind == NUMBER_UNSIGNED || (kind == NUMBER_SIGNED && id >= 0)) {
      nodes[i].id = numbers[i].natural;
    } else if (id >= 0 && id < 0x1p64 && id == floor(id)) {
      nodes[i].id = (uint64_t)id;
    } else {
      REFUSE(part, part->ids.name, "%.17g is no ID, which is a whole number from 0 up", id);
    }
  }
}

// NULL if the number may stand. Initial conditions often hold zeros for a density or length that is yet to be found.
static const char *objection(FieldName field, double number) {
  if (!isfinite(number)) return "is not a finite number";
  if (field == MASS && number <= 0) return "is not greater than 0";
  if (field == MASS && !isnormal(number)) return "is too small";
  if ((field == DAMAGE || field == FAILURE_FRACTION) && (number < 0 || number > 1)) return "is not between 0 and 1";
  return (field == DENSITY || field == INVERSE_H || field == PLASTIC_STRAIN) && number < 0 ? "is negative" : NULL;
}

static int last_axis(int width, int component) {
  return width == SHAPE_SYMMETRIC ? (const int[]){0, 1, 2, 1, 2, 2}[component] : component;
}

static void take_value(FilePart *part, int v, int64_t row, const Number *numbers, Node *node) {
  const FieldName field = node_values[v].field;
  const int width = (int)field_specs[field].shape;
  const char *name = part->values[v].name;
  double *to = node_value(node, &node_values[v]);
  for (int c = 0; c < width; c++) {
    const double number = numbers[c].real;
    const char *cause = objection(field, number);
    if (cause) {
      REFUSE(part, name ? name : "MassTable", "%g %s, %s %" PRIu64, number, cause, part->ids.name ? "at ID" : "in row",
             part->ids.name ? node->id : (uint64_t)row + 1);
    } else if (last_axis(width, c) < part->settings->domain.dimension) {
      to[c] = number;
    } else if (number != 0) {
      part->flattened = name;
    }
  }
  if (field == INVERSE_H && *to > 0)
    *to = kernel_extent(part->settings->hydro.kernel) / (part->support_per_length * *to);
}

bool part_read(FilePart *part, int64_t first, int count, Node *nodes) {
  Number *numbers = calloc((size_t)count * SHAPE_TENSOR, sizeof *numbers);
  if (!numbers) return fail(part->file.status, STATUS_RUN_FAILED, "out of memory");
  for (int i = 0; i < count; i++) nodes[i] = (Node){0};
  if (part->ids.name) read_ids(part, first, count, numbers, nodes);
  for (int v = 0; v < NODE_VALUE_COUNT; v++) {
    const int width = (int)field_specs[node_values[v].field].shape;
    if (part->values[v].name) {
      read_rows(part, &part->values[v], H5T_NATIVE_DOUBLE, first, count, width, numbers);
    } else if (node_values[v].field == MASS) {
      for (int i = 0; i < count; i++) numbers[i].real = part->common_mass;
    } else {
      continue;
    }
    for (int i = 0; i < count && part->file.ok; i++)
      take_value(part, v, first + i, numbers + (size_t)i * width, &nodes[i]);
  }
  free(numbers);
  return part->file.ok;
}
