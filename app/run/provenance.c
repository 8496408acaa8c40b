#include "app/run/provenance.h"

#include <stdio.h>
#include <string.h>

#include "app/run/json_text.h"

// From cmake/commit.cmake. It is empty if the source was not a git checkout.
extern const char sph_commit[];

static json_t *list_overrides(const Deck *deck) {
  json_t *list = json_array();
  for (const char *line = deck->overrides; *line;) {
    const size_t bytes = strcspn(line, "\n");
    json_array_append_new(list, text_value(line, bytes));
    line += bytes + (line[bytes] == '\n');
  }
  return list;
}

static json_t *list_constants(Deck *deck) {
  json_t *constants = json_object();
  for (const Entry *entry = deck_section(deck, "constants")->entries; entry; entry = entry->next)
    json_object_set_new(constants, entry->key, json_real(entry->constant));
  return constants;
}

static json_t *cpu_name(void) {
  FILE *file = fopen("/proc/cpuinfo", "r");
  if (!file) return NULL;
  json_t *name = NULL;
  for (char line[256], model[256]; !name && fgets(line, sizeof line, file);) {
    if (sscanf(line, "model name : %255[^\n]", model) == 1) name = json_string(model);
  }
  fclose(file);
  return name;
}

json_t *provenance(Deck *deck, const Executor *executor) {
  return json_pack("{so so ss? ss so? ss*}", "overrides", list_overrides(deck), "constants", list_constants(deck),
                   "commit", *sph_commit ? sph_commit : NULL, "compiler", SPH_COMPILER, "cpu", cpu_name(), "device",
                   executor_has_device(executor) ? executor->device_name : NULL);
}
