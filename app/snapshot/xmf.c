// NAME.xmf and NAME_grid.xmf, which show a series to ParaView.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/snapshot/datasets.h"
#include "app/snapshot/series.h"

// The files of one kind, and how their .xmf describes each.
typedef struct {
  const char *tag, *title;
  void (*print)(FILE *out, const Series *series, int index, const Simulation *simulation);
} Listing;

static void print_escaped(FILE *out, const char *text) {
  for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
    if (*letter == '&' || *letter == '<' || *letter == '>' || *letter < ' ')
      fprintf(out, "&#%d;", *letter);
    else
      fputc(*letter, out);
  }
}

static void print_data_item(FILE *out, const Series *series, int index, FieldName field, int64_t nodes) {
  Shape shape = field_specs[field].shape;
  const char *type = field == ID ? "UInt" : field == MATERIAL ? "Int" : "Float";
  fprintf(out, "          <DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%d\" Dimensions=\"%" PRId64, type,
          field == MATERIAL ? 4 : 8, nodes);
  if (shape != SHAPE_SCALAR) fprintf(out, " %d", shape);
  fputs("\">", out);
  print_escaped(out, series->name);
  fprintf(out, SNAPSHOT_SUFFIX ":" NODE_GROUP "/%s</DataItem>\n", index, dataset_name(field));
}

static void print_nodes(FILE *out, const Series *series, int index, const Simulation *simulation) {
  static const char *const attribute_types[] = {
      [SHAPE_SCALAR] = "Scalar", [SHAPE_VECTOR] = "Vector", [SHAPE_SYMMETRIC] = "Tensor6", [SHAPE_TENSOR] = "Tensor"};
  fprintf(out,
          "        <Topology TopologyType=\"Polyvertex\" NumberOfElements=\"%" PRId64 "\" NodesPerElement=\"1\"/>\n",
          series->nodes[index]);
  fputs("        <Geometry GeometryType=\"XYZ\">\n", out);
  print_data_item(out, series, index, POSITION, series->nodes[index]);
  fputs("        </Geometry>\n", out);
  for (FieldName field = 0; field < FIELD_COUNT; field++) {
    if (field == POSITION || !has_dataset(&simulation->fields, field)) continue;
    fprintf(out, "        <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"Node\">\n", dataset_name(field),
            attribute_types[field_specs[field].shape]);
    print_data_item(out, series, index, field, series->nodes[index]);
    fputs("        </Attribute>\n", out);
  }
}

static void print_grid_item(FILE *out, const Series *series, int index, const char *dataset, const char *dimensions) {
  fprintf(out, "          <DataItem Format=\"HDF\" NumberType=\"Float\" Precision=\"8\" Dimensions=\"%s\">",
          dimensions);
  print_escaped(out, series->name);
  fprintf(out, GRID_TAG SNAPSHOT_SUFFIX ":/%s</DataItem>\n", index, dataset);
}

static void print_cells(FILE *out, const Series *series, int index, const Simulation *simulation) {
  const int64_t *cells = series->grid.cells;
  char dimensions[80];
  fprintf(out,
          "        <Topology TopologyType=\"3DRectMesh\" Dimensions=\"%" PRId64 " %" PRId64 " %" PRId64
          "\"/>\n"
          "        <Geometry GeometryType=\"VXVYVZ\">\n",
          cells[2] + 1, cells[1] + 1, cells[0] + 1);
  for (int axis = 0; axis < 3; axis++) {
    snprintf(dimensions, sizeof dimensions, "%" PRId64, cells[axis] + 1);
    print_grid_item(out, series, index, grid_edge_names[axis], dimensions);
  }
  fputs("        </Geometry>\n", out);
  for (int k = 0; k < series->grid.field_count; k++) {
    const char *name = dataset_name(series->grid.fields[k]);
    const bool vector = simulation->fields.field[series->grid.fields[k]].spec->shape == SHAPE_VECTOR;
    snprintf(dimensions, sizeof dimensions, "%" PRId64 " %" PRId64 " %" PRId64 "%s", cells[2], cells[1], cells[0],
             vector ? " 3" : "");
    fprintf(out, "        <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"Cell\">\n", name,
            vector ? "Vector" : "Scalar");
    print_grid_item(out, series, index, name, dimensions);
    fputs("        </Attribute>\n", out);
  }
}

static const Listing listings[] = {{"", "nodes", print_nodes}, {GRID_TAG, "cells", print_cells}};

static int listing_count(const Series *series) { return series->grid.field_count ? 2 : 1; }

static void print_entry(FILE *out, const Series *series, Listing listing, int index, const Simulation *simulation) {
  fprintf(out,
          "      <Grid Name=\"snapshot %d\" GridType=\"Uniform\">\n"
          "        <Time Value=\"%.17g\"/>\n",
          index, series->times[index]);
  listing.print(out, series, index, simulation);
  fputs("      </Grid>\n", out);
}

static void print_collection(FILE *out, const Series *series, Listing listing, XmlRoom *room,
                             const Simulation *simulation, Status *status) {
  fprintf(out,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<Xdmf Version=\"2.0\">\n"
          "  <Domain>\n"
          "    <Grid Name=\"%s\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
          listing.title);
  for (int index = 0; index < series->count; index++) {
    SafeFile file;
    if (series_name_file(series, listing.tag, index, &file, status) && access(file.path, F_OK) == 0)
      print_entry(out, series, listing, index, simulation);
  }
  if (room) *room = xml_print_room(out);
  fputs("    </Grid>\n  </Domain>\n</Xdmf>\n", out);
}

static bool name_listing(const Series *series, Listing listing, SafeFile *file, Status *status) {
  char suffix[32];
  snprintf(suffix, sizeof suffix, "%s.xmf", listing.tag);
  return safe_file_name(file, series->folder, series->name, suffix, status);
}

// Leaves room for more entries, unless `room` is NULL.
static bool write_listing(const Series *series, Listing listing, XmlRoom *room, const Simulation *simulation,
                          Status *status) {
  SafeFile file;
  if (!name_listing(series, listing, &file, status)) return false;
  FILE *out = fopen(file.temporary, "w");
  if (!out) return safe_file_fail(&file, status);
  print_collection(out, series, listing, room, simulation, status);
  bool printed = !ferror(out);
  bool written = (fclose(out) == 0 && printed) || safe_file_fail(&file, status);
  return safe_file_finish(&file, written, status);
}

static bool add_in_place(const Series *series, Listing listing, XmlRoom *room, const Simulation *simulation,
                         Status *status) {
  char *entry = NULL;
  size_t bytes = 0;
  FILE *out = open_memstream(&entry, &bytes);
  if (!out) return false;
  print_entry(out, series, listing, series->count - 1, simulation);
  SafeFile file;
  const bool added = fclose(out) == 0 && name_listing(series, listing, &file, status) && xml_add(&file, room, entry);
  free(entry);
  return added;
}

bool series_list(Series *series, const Simulation *simulation, Status *status) {
  for (int k = 0; simulation->executor->ranks->rank == 0 && k < listing_count(series); k++) {
    series->rooms[k] = (XmlRoom){0};
    if (!write_listing(series, listings[k], NULL, simulation, status)) break;
  }
  return ranks_agree(simulation->executor->ranks);
}

bool series_list_last(Series *series, const Simulation *simulation, Status *status) {
  for (int k = 0; simulation->executor->ranks->rank == 0 && k < listing_count(series); k++) {
    if (!add_in_place(series, listings[k], &series->rooms[k], simulation, status) &&
        !write_listing(series, listings[k], &series->rooms[k], simulation, status))
      break;
  }
  return ranks_agree(simulation->executor->ranks);
}
