#include "app/snapshot/snapshot.h"

#include <math.h>
#include <stdio.h>

#include "app/files/rows.h"
#include "app/files/shared_file.h"
#include "app/snapshot/datasets.h"

#define CONNECTIVITY "/VTKHDF/Connectivity"

enum { FORMAT_VERSION = 1, PARTICLE_TYPES = 6, VTK_POLY_VERTEX = 2, OBJECT_PATH_SIZE = 128 };

static void write_real(Hdf5File *file, const char *path, const char *name, Extent extent, double value) {
  hdf5_write_attribute(file, path, name, H5T_NATIVE_DOUBLE, extent, &value);
}

static void write_integer(Hdf5File *file, const char *path, const char *name, Extent extent, int32_t value) {
  hdf5_write_attribute(file, path, name, H5T_NATIVE_INT32, extent, &value);
}

static void write_counts(Hdf5File *file, int64_t nodes) {
  const Extent types = array_extent(PARTICLE_TYPES);
  const int64_t counts[PARTICLE_TYPES] = {nodes};
  const uint32_t low[PARTICLE_TYPES] = {(uint32_t)nodes}, high[PARTICLE_TYPES] = {(uint32_t)(nodes >> 32)};
  hdf5_write_attribute(file, "/Header", "NumPart_ThisFile", H5T_NATIVE_INT64, types, counts);
  hdf5_write_attribute(file, "/Header", "NumPart_Total", H5T_NATIVE_UINT32, types, low);
  hdf5_write_attribute(file, "/Header", "NumPart_Total_HighWord", H5T_NATIVE_UINT32, types, high);
  hdf5_write_attribute(file, "/Header", "MassTable", H5T_NATIVE_DOUBLE, types, (double[PARTICLE_TYPES]){0});
  hdf5_write_attribute(file, "/Header", "Flag_Entropy_ICs", H5T_NATIVE_INT32, types, (int32_t[PARTICLE_TYPES]){0});
  write_integer(file, "/Header", "NumFilesPerSnapshot", scalar_extent(), 1);
}

static void write_domain(Hdf5File *file, const Domain *domain) {
  double box_size = 0;
  int32_t periodic[3];
  for (int axis = 0; axis < 3; axis++) {
    box_size = fmax(box_size, fmax(domain->hi[axis], 0) - fmin(domain->lo[axis], 0));
    periodic[axis] = domain->lo_face[axis] == FACE_PERIODIC;
  }
  write_integer(file, "/Header", "Dimension", array_extent(1), domain->dimension);
  if (domain->rings) write_integer(file, "/Header", "Axisymmetric", scalar_extent(), 1);
  write_real(file, "/Header", "BoxSize", scalar_extent(), box_size);
  hdf5_write_attribute(file, "/Header", "DomainMin", H5T_NATIVE_DOUBLE, array_extent(3), domain->lo);
  hdf5_write_attribute(file, "/Header", "DomainMax", H5T_NATIVE_DOUBLE, array_extent(3), domain->hi);
  hdf5_write_attribute(file, "/Header", "Periodic", H5T_NATIVE_INT32, array_extent(3), periodic);
}

// These tell readers of Gadget's files that there is no cosmology and no galaxy physics.
static void write_gadget_switches(Hdf5File *file) {
  static const char *const off[] = {"Flag_Sfr", "Flag_Cooling", "Flag_Feedback", "Flag_StellarAge", "Flag_Metals"};
  for (size_t i = 0; i < sizeof off / sizeof *off; i++) write_integer(file, "/Header", off[i], scalar_extent(), 0);
  write_integer(file, "/Header", "Flag_DoublePrecision", scalar_extent(), 1);
  write_real(file, "/Header", "Redshift", array_extent(1), 0);
  write_real(file, "/Header", "Omega0", scalar_extent(), 0);
  write_real(file, "/Header", "OmegaLambda", scalar_extent(), 0);
  write_real(file, "/Header", "HubbleParam", scalar_extent(), 1);
  write_real(file, "/Header", "ExpansionFactor", scalar_extent(), 1);
}

static void write_header(Hdf5File *file, const Simulation *simulation) {
  hdf5_write_group(file, "/Header");
  hdf5_write_text_attribute(file, "/Header", "Code", "sph");
  write_real(file, "/Header", "Time", array_extent(1), simulation->time);
  write_real(file, "/Header", "KernelExtent", scalar_extent(), kernel_extent(simulation->settings.hydro.kernel));
  write_counts(file, simulation->nodes);
  write_domain(file, &simulation->settings.domain);
  write_gadget_switches(file);
}

static void write_units(Hdf5File *file) {
  static const char *const units[] = {"Unit mass in cgs (U_M)", "Unit length in cgs (U_L)", "Unit time in cgs (U_t)",
                                      "Unit current in cgs (U_I)", "Unit temperature in cgs (U_T)"};
  hdf5_write_group(file, "/Units");
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) write_real(file, "/Units", units[i], array_extent(1), 1);
}

static void write_run_info(Hdf5File *file, const Simulation *simulation, const RunInfo *run_info) {
  hdf5_write_group(file, "/RunInfo");
  write_integer(file, "/RunInfo", "FormatVersion", scalar_extent(), FORMAT_VERSION);
  hdf5_write_attribute(file, "/RunInfo", "Step", H5T_NATIVE_INT64, scalar_extent(), &simulation->step);
  hdf5_write_text_attribute(file, "/RunInfo", "Version", SPH_VERSION);
  hdf5_write_text_attribute(file, "/RunInfo", "Backend", backend_names[simulation->executor->options.backend]);
  hdf5_write_text(file, "/RunInfo/Deck", run_info->deck_text);
  hdf5_write_text(file, "/RunInfo/Overrides", run_info->overrides);
  hdf5_write_text(file, "/RunInfo/Materials", run_info->material_names);
}

static void write_integers(Hdf5File *file, const char *path, int64_t count, const int64_t *values) {
  hdf5_write_dataset(file, path, H5T_NATIVE_INT64, array_extent(count), values);
}

// One cell holds all the nodes.
static void write_vtk_grid(Hdf5File *file, int64_t nodes) {
  hdf5_write_group(file, "/VTKHDF");
  hdf5_write_group(file, "/VTKHDF/PointData");
  hdf5_write_attribute(file, "/VTKHDF", "Version", H5T_NATIVE_INT64, array_extent(2), (int64_t[]){1, 0});
  hdf5_write_text_attribute(file, "/VTKHDF", "Type", "UnstructuredGrid");
  write_integers(file, "/VTKHDF/NumberOfPoints", 1, &nodes);
  write_integers(file, "/VTKHDF/NumberOfCells", 1, (int64_t[]){1});
  write_integers(file, "/VTKHDF/NumberOfConnectivityIds", 1, &nodes);
  write_integers(file, "/VTKHDF/Offsets", 2, (int64_t[]){0, nodes});
  hdf5_reserve_dataset(file, CONNECTIVITY, H5T_NATIVE_INT64, array_extent(nodes));
  hdf5_write_dataset(file, "/VTKHDF/Types", H5T_NATIVE_UINT8, array_extent(1), (uint8_t[]){VTK_POLY_VERTEX});
}

static void reserve_dataset(Hdf5File *file, FieldName field, int64_t nodes) {
  const char *path = NODE_PATH(dataset_name(field));
  char link[OBJECT_PATH_SIZE];
  snprintf(link, sizeof link, "/VTKHDF/PointData/%s", dataset_name(field));
  const hid_t type = field == ID ? H5T_NATIVE_UINT64 : field == MATERIAL ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE;
  hdf5_reserve_dataset(file, path, type, table_extent(nodes, field_specs[field].shape));
  // Readers take a volume to be a length cubed, whatever the dimension.
  const Dimensions unit = field == INVERSE_H ? (Dimensions){.length = 1} : field_specs[field].unit;
  write_real(file, path, "U_M exponent", array_extent(1), unit.mass);
  write_real(file, path, "U_L exponent", array_extent(1), unit.length + 3 * unit.volume);
  write_real(file, path, "U_t exponent", array_extent(1), unit.time);
  write_real(file, path, "U_I exponent", array_extent(1), 0);
  write_real(file, path, "U_T exponent", array_extent(1), 0);
  hdf5_write_link(file, field == POSITION ? "/VTKHDF/Points" : link, path);
}

// All of the file but its rows.
static void lay_out(const SafeFile *target, const Simulation *simulation, const RunInfo *run_info, Status *status) {
  Hdf5File file = hdf5_create(target, status);
  write_header(&file, simulation);
  write_units(&file);
  write_run_info(&file, simulation, run_info);
  write_vtk_grid(&file, simulation->nodes);
  hdf5_write_group(&file, NODE_GROUP);
  for (FieldName field = 0; field < FIELD_COUNT; field++)
    if (has_dataset(&simulation->fields, field)) reserve_dataset(&file, field, simulation->nodes);
  if (hdf5_close(&file)) safe_file_claim_space(target, status);
}

static Part own_part(const Rows *rows, int width) { return (Part){{rows->first}, table_extent(rows->count, width)}; }

static void write_rows(SharedFile *file, FieldName field, Simulation *simulation, Rows *rows) {
  const int width = field_specs[field].shape;
  const View view = field_view(&simulation->fields, field, SPACE_HOST, ACCESS_READ);
  void *values = rows_collect(rows, view.data, width, simulation->fields.stride);
  if (!values) return;
  if (field == INVERSE_H) {
    const double extent = kernel_extent(simulation->settings.hydro.kernel);
    for (double *value = values; value < (double *)values + rows->count; value++) *value = extent / *value;
  }
  const hid_t type = field == ID ? H5T_NATIVE_UINT64 : H5T_NATIVE_DOUBLE;
  shared_file_write(file, NODE_PATH(dataset_name(field)), type, own_part(rows, width), values);
}

static void write_connectivity(SharedFile *file, Rows *rows) {
  if (!is_ok(rows->ranks->status)) return;
  int64_t *indices = rows->values;
  for (int row = 0; row < rows->count; row++) indices[row] = rows->first + row;
  shared_file_write(file, CONNECTIVITY, H5T_NATIVE_INT64, own_part(rows, 1), indices);
}

static int widest_row(const FieldList *fields) {
  Shape width = SHAPE_SCALAR;
  for (FieldName field = 0; field < FIELD_COUNT; field++)
    if (has_dataset(fields, field) && field_specs[field].shape > width) width = field_specs[field].shape;
  return width;
}

bool snapshot_write(const SafeFile *target, Simulation *simulation, const RunInfo *run_info, Status *status) {
  Ranks *ranks = simulation->executor->ranks;
  FieldList *fields = &simulation->fields;
  Rows rows = rows_plan(ranks, identity_on_host(fields, ID, ACCESS_READ), fields->nodes, widest_row(fields));
  if (ranks->rank == 0 && is_ok(status)) lay_out(target, simulation, run_info, status);
  SharedFile file = shared_file_open(target, ranks);
  write_connectivity(&file, &rows);
  for (FieldName field = 0; field < FIELD_COUNT; field++)
    if (has_dataset(fields, field)) write_rows(&file, field, simulation, &rows);
  rows_free(&rows);
  return shared_file_finish(&file);
}
