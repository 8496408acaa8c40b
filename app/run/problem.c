#include "app/run/problem.h"

#include <string.h>

#include "app/checkpoint/layout.h"
#include "app/deck/settings.h"

static const char *file_stem(Deck *deck) {
  char *stem = deck_format(deck, "%s", basename(deck->path));
  char *dot = strrchr(stem, '.');
  if (dot && dot != stem) *dot = '\0';
  return stem;
}

// The name is that of a folder, and starts those of files.
static const char *read_name(Deck *deck) {
  Section *run = deck_section(deck, "run");
  const char *name = deck_text(run, "name", file_stem(deck));
  deck_allow_change(run, "name");
  if (!is_plain_name(name)) {
    deck_fail(run, "name",
              "'%.200s' cannot name the output; set a file name of at most %d bytes, without / \\ or :", name,
              LONGEST_NAME);
  }
  json_t *as_json = json_string(name);
  if (!as_json) deck_fail(run, "name", "'%.200s' is not UTF-8; set a name, and save the deck as UTF-8 text", name);
  json_decref(as_json);
  return name;
}

static const char *join_lines(Deck *deck, const char *const *lines) {
  const char *text = *lines;
  while (*++lines) text = deck_format(deck, "%s\n%s", text, *lines);
  return text;
}

static void refuse_obstacle(Problem *problem) {
  Deck *deck = &problem->deck;
  const KeyName obstacle = obstacle_to_individual_steps(&problem->settings, &problem->execution);
  if (!obstacle.key || !is_ok(deck->status)) return;
  Section *section = deck_section(deck, obstacle.section);
  deck_fail(section, obstacle.key, "%s does not work with time_steps = individual; change one of the two",
            deck_setting(section, obstacle.key)->value);
}

bool problem_read(Problem *problem, const Options *options, Status *status) {
  *problem = (Problem){0};
  Deck *deck = &problem->deck;
  if (!deck_read(deck, options->deck, options->overrides, options->override_count, status)) return false;
  problem->name = read_name(deck);
  problem->schedule = schedule_read(deck);
  problem->settings = read_settings(deck);
  problem->grid = grid_read(deck, problem->settings.domain.dimension);
  problem->execution = read_execution(deck, options->execution);
  if (problem->settings.stepping.time_steps == TIME_STEPS_INDIVIDUAL) refuse_obstacle(problem);
  problem->setup = setup_read(deck, &problem->settings, problem->execution.ranks, !options->restart);
  close_axis(&problem->settings.domain);
  problem->gauges = gauges_read(deck, &problem->settings.domain);
  if (is_ok(status)) problem->verification = verify_read(deck, &problem->settings);
  if (!deck_finish(deck)) return false;

  schedule_warn(&problem->schedule, deck);
  if (problem->grid.field_count && !problem->schedule.snapshots) {
    warn(&deck->warnings, "%s: no grid is written, since snapshots = false in [output]", deck->path);
    problem->grid.field_count = 0;
  }
  problem->folder = options->output ? options->output : deck_format(deck, "output/%s", problem->name);
  problem->checkpoint_path = deck_format(deck, "%s/%s" CHECKPOINT_SUFFIX, problem->folder, problem->name);
  problem->material_names = join_lines(deck, read_material_names(deck));
  return true;
}
