// The settings that a restart must keep: those that made the nodes, or give their fields a meaning.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/checkpoint/checkpoint.h"

// The key of the line that counts the sections of a kind.
#define COUNT_KEY "*"

// Every key of any other kind of section is free.
static const char *const fixed_kinds[] = {"run",    "domain", "gravity", "hydro", "material",
                                          "region", "source", "output",  NULL};

// What the setting comes to, however it was typed.
static const char *meaning_of(const Setting *setting) {
  return setting->formula ? setting->formula : (setting->value ? setting->value : "not set");
}

static void print_kind(FILE *out, Deck *deck, const char *kind) {
  fprintf(out, "%s\t0\t" COUNT_KEY "\t%d\n", kind, deck_count(deck, kind));
  int place = 0;
  for (const Section *section = NULL; (section = deck_next(deck, kind, section)); place++) {
    for (const Setting *setting = section->settings; setting; setting = setting->next) {
      if (!setting->may_change) fprintf(out, "%s\t%d\t%s\t%s\n", kind, place, setting->key, meaning_of(setting));
    }
  }
}

const char *fixed_settings(Deck *deck) {
  if (deck->fixed_settings) return deck->fixed_settings;
  char *text = NULL;
  size_t bytes = 0;
  FILE *out = open_memstream(&text, &bytes);
  for (const char *const *kind = fixed_kinds; out && *kind; kind++) print_kind(out, deck, *kind);
  if (out) fclose(out);
  deck_own(deck, text, free);
  return deck->fixed_settings = text;
}

static bool keeps_count(Deck *deck, const char *kind, const char *earlier, const char *checkpoint_path) {
  const int count = deck_count(deck, kind);
  return count == strtol(earlier, NULL, 10) ||
         fail(deck->status, STATUS_BAD_INPUT, "%s: the deck has %d [%s] sections, but the run in %s had %s", deck->path,
              count, kind, checkpoint_path, earlier);
}

// A key that only one side has is new to the program, or follows from another key, which then differs.
static bool keeps_value(Section *section, const char *key, const char *earlier, const char *checkpoint_path) {
  const Setting *setting = deck_setting(section, key);
  if (!setting || !strcasecmp(meaning_of(setting), earlier)) return true;
  return deck_fail(section, key, "a restart cannot change this: it is %.200s here, and was %.200s in %s",
                   meaning_of(setting), earlier, checkpoint_path);
}

static bool keeps_lines(Deck *deck, char *earlier, bool only_given, const char *checkpoint_path) {
  Section *section = NULL;
  long reached = 0;
  for (char *line; (line = strsep(&earlier, "\n")) && is_ok(deck->status);) {
    const char *kind = strsep(&line, "\t"), *place = strsep(&line, "\t"), *key = strsep(&line, "\t");
    if (!line) continue;
    if (!strcmp(key, COUNT_KEY)) {
      section = deck_next(deck, kind, NULL), reached = 0;
      keeps_count(deck, kind, line, checkpoint_path);
    } else {
      for (; section && reached < strtol(place, NULL, 10); reached++) section = deck_next(deck, kind, section);
      if (section && (!only_given || deck_entry(section, key))) keeps_value(section, key, line, checkpoint_path);
    }
  }
  return is_ok(deck->status);
}

// Defaults follow other keys, so a key that the deck gives is the likelier cause.
bool deck_keeps_settings(Deck *deck, const char *earlier, const char *checkpoint_path) {
  if (!strstr(earlier, "\ngravity\t") && !keeps_count(deck, "gravity", "0", checkpoint_path)) return false;
  // A checkpoint from before these keys had their defaults.
  if (!strstr(earlier, "\tgeometry\t"))
    keeps_value(deck_section(deck, "run"), "geometry", "cartesian", checkpoint_path);
  if (!strstr(earlier, "\tcontact\t")) keeps_value(deck_section(deck, "hydro"), "contact", "welded", checkpoint_path);
  return keeps_lines(deck, deck_format(deck, "%s", earlier), true, checkpoint_path) &&
         keeps_lines(deck, deck_format(deck, "%s", earlier), false, checkpoint_path);
}

// Before there was such a key, every run followed the gradient.
void keep_strain_rate(Deck *deck, Settings *settings, const char *earlier) {
  Section *hydro = deck_section(deck, "hydro");
  if (deck_entry(hydro, "strain_rate") || settings->hydro.strain_rate == STRAIN_RATE_GRADIENT ||
      strstr(earlier, "\nhydro\t0\tstrain_rate\tconjugate\n"))
    return;
  settings->hydro.strain_rate = STRAIN_RATE_GRADIENT;
  deck_use(hydro, "strain_rate", strain_rate_names[STRAIN_RATE_GRADIENT]);
  if (!any_material_has(settings, TRAIT_INTEGRATED)) return;
  warn(&deck->warnings,
       "the run continues as it began, with strain_rate = gradient, which is unstable at a free surface. A new run "
       "takes conjugate");
}
