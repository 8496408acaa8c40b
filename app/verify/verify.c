#include "app/verify/verify.h"

#include <stdio.h>

#include "app/files/json_file.h"
#include "app/verify/measures.h"
#include "app/verify/norms.h"

#define SPHERAL_TOLERANCE 1e-5
#define SAME_TIME 1e-12  // relative: two expressions for one time may differ by round-off

// No tighter bound on conservation is held against a run in mixed precision.
#define MIXED_ROUND_OFF 1e-6

// A measured figure, with what the deck asks of it.
typedef struct {
  const char *name;  // NULL if it is not measured
  double value;
  double bound;                 // INFINITY for none
  double published, tolerance;  // NAN for none
  double least;                 // 0 for none
  bool waived, always_shown;
} Check;

enum {
  CHECK_MODE = QUANTITY_COUNT * NORM_COUNT,
  CHECK_LENGTH,
  CHECK_FRONT,
  CHECK_RADIUS,
  CHECK_PIECES,
  CHECK_ENERGY,
  CHECK_MOMENTUM,
  CHECK_NEIGHBORS,
  CHECK_VISCOSITY,
  CHECK_COUNT
};

struct Verification {
  Deck *deck;
  Reference reference;
  Expression *mode;
  double time;  // for which the bounds on norms hold; INFINITY for any
  Check checks[CHECK_COUNT];
  const char *waiver;  // why the norms are not checked
};

static const char *const norm_names[] = {"l1", "l2", "linf"};

static bool has_demand(const Check *check) { return isfinite(check->bound) || !isnan(check->published); }
static bool is_checked(const Check *check) { return check->name && has_demand(check) && !check->waived; }

static bool holds(const Check *check) {
  return isfinite(check->value) && check->value <= check->bound &&
         (check->least == 0 || check->value >= check->least) &&
         (isnan(check->published) || fabs(check->value - check->published) <= check->tolerance);
}

static Check read_check(Section *section, const char *name) {
  return (Check){.name = name, .bound = deck_number(section, name, INFINITY, NOT_NEGATIVE), .published = NAN};
}

static void read_norm_checks(Verification *verification, Section *section, Quantity quantity, double tolerance,
                             bool published_applies) {
  const char *name = quantity_names[quantity], *published_key = deck_format(section->deck, "%s_published", name);
  double published[NORM_COUNT] = {NAN, NAN, NAN};
  if (deck_use(section, published_key, NULL)) deck_vector(section, published_key, NORM_COUNT, NULL, published);
  for (Norm norm = 0; norm < NORM_COUNT; norm++) {
    Check check = read_check(section, deck_format(section->deck, "%s_%s", name, norm_names[norm]));
    if (reference_gives(&verification->reference, quantity)) {
      check.always_shown = norm == NORM_L1;
      check.published = published_applies ? published[norm] : NAN;
      check.tolerance = tolerance * (1 + fabs(published[norm]));
      verification->checks[quantity * NORM_COUNT + norm] = check;
    } else if (has_demand(&check) || !isnan(published[norm])) {
      deck_fail(section, has_demand(&check) ? check.name : published_key,
                "there is no exact %s to measure against; give the key '%s'%s", name, name,
                quantity >= QUANTITY_H ? "" : " or a solution");
    }
  }
}

static void read_mode_check(Verification *verification, Section *section, int dimension) {
  verification->mode = deck_expression(section, "mode", dimension, VARIABLES_SPACE_TIME);
  if (!verification->mode) return;
  Check check = {.name = "mode_amplitude", .bound = INFINITY, .published = NAN, .always_shown = true};
  if (deck_use(section, check.name, NULL)) {
    check.published = deck_number(section, check.name, REQUIRED, ANY_NUMBER);
    check.tolerance = fabs(check.published) * deck_number(section, "mode_tolerance", REQUIRED, NOT_NEGATIVE);
  }
  verification->checks[CHECK_MODE] = check;
}

static Check read_range_check(Section *section, const char *name) {
  if (!deck_use(section, name, NULL)) return (Check){0};
  double range[2] = {0};
  deck_vector(section, name, 2, NULL, range);
  if (range[0] < 0 || range[0] > range[1])
    deck_fail(section, name, "needs the least value, 0 or more, and then the greatest");
  return (Check){.name = name, .least = range[0], .bound = range[1], .published = NAN};
}

static void read_conservation_checks(Verification *verification, Section *section, const Domain *domain) {
  Check energy = read_check(section, "energy_error"), momentum = read_check(section, "momentum_error");
  if (has_demand(&energy)) verification->checks[CHECK_ENERGY] = energy;
  if (!has_demand(&momentum)) return;
  verification->checks[CHECK_MOMENTUM] = momentum;
  if (has_any_flow(domain)) deck_fail(section, momentum.name, "no momentum is conserved with inflow or outflow");
  for (int axis = 0; axis < domain->dimension; axis++)
    if (!has_wall(domain, axis)) return;
  deck_fail(section, momentum.name, "no momentum is conserved, as every axis has a reflecting face");
}

Verification *verify_read(Deck *deck, const Settings *settings) {
  Verification *verification = deck_allocate(deck, sizeof *verification);
  Section *section = deck_section(deck, "verify");
  verification->deck = deck;
  if (!section->given) return verification;
  verification->reference = reference_read(section, settings);
  verification->time = deck_number(section, "time", INFINITY, NOT_NEGATIVE);
  double tolerance = deck_number(section, "published_tolerance", SPHERAL_TOLERANCE, NOT_NEGATIVE);
  bool published_applies = deck_number(section, "published_if", 1, ANY_NUMBER) != 0;
  for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
    read_norm_checks(verification, section, quantity, tolerance, published_applies);
  read_mode_check(verification, section, settings->domain.dimension);
  verification->checks[CHECK_LENGTH] = read_range_check(section, "length");
  verification->checks[CHECK_FRONT] = read_range_check(section, "front");
  if (settings->domain.rings) verification->checks[CHECK_RADIUS] = read_range_check(section, "radius");
  verification->checks[CHECK_PIECES] = read_range_check(section, "pieces");
  verification->checks[CHECK_NEIGHBORS] = read_range_check(section, "mean_neighbors");
  verification->checks[CHECK_VISCOSITY] = read_range_check(section, "viscosity_ratio");
  read_conservation_checks(verification, section, &settings->domain);
  return verification;
}

// Walls exchange momentum with the nodes, so their axes are left out.
static double momentum_error(const Simulation *simulation) {
  double change = 0;
  for (int axis = 0; axis < 3; axis++)
    if (!has_wall(&simulation->settings.domain, axis))
      change = hypot(change, simulation->totals.momentum[axis] - simulation->initial_totals.momentum[axis]);
  return change == 0 ? 0 : change / simulation->momentum_scale;
}

static const char *find_waiver(const Verification *verification, double time, bool stopped_short) {
  if (isinf(verification->time)) return stopped_short ? "the run stopped before its end_time" : NULL;
  if (fabs(time - verification->time) <= SAME_TIME * verification->time) return NULL;
  return deck_format(verification->deck, "their bounds are for t = %g, and the run ended at t = %g", verification->time,
                     time);
}

// What shows that the steps did their work. It holds at any time after the first.
static bool measure_work(Check *checks, Simulation *simulation) {
  const bool stepped = simulation->step > 0;
  checks[CHECK_NEIGHBORS].waived = checks[CHECK_VISCOSITY].waived = !stepped;
  if (!stepped) return true;
  checks[CHECK_NEIGHBORS].value = simulation->neighbor_sum / (double)simulation->step;
  return !checks[CHECK_VISCOSITY].name || measure_viscosity_ratio(simulation, &checks[CHECK_VISCOSITY].value);
}

bool verify_measure(Verification *verification, Simulation *simulation, bool stopped_short, Status *status) {
  Check *checks = verification->checks;
  checks[CHECK_ENERGY].value = simulation_energy_error(simulation);
  checks[CHECK_MOMENTUM].value = momentum_error(simulation);
  for (int i = CHECK_ENERGY; i <= CHECK_MOMENTUM && simulation->executor->options.precision == PRECISION_MIXED; i++) {
    checks[i].bound = fmax(checks[i].bound, MIXED_ROUND_OFF);
  }
  if (!measure_work(checks, simulation)) return false;
  bool any_norm = false;
  for (int i = 0; i < CHECK_ENERGY; i++) any_norm = any_norm || checks[i].name;
  if (!any_norm) return true;
  double norms[QUANTITY_COUNT][NORM_COUNT];
  if (!measure_norms(&verification->reference, simulation, norms, status)) return false;
  verification->waiver = find_waiver(verification, simulation->time, stopped_short);
  for (int i = 0; i < CHECK_MODE; i++) checks[i].value = norms[i / NORM_COUNT][i % NORM_COUNT];
  for (int i = 0; i < CHECK_ENERGY; i++) checks[i].waived = verification->waiver != NULL;
  const Domain *domain = &simulation->settings.domain;
  const int axes[] = {domain->rings ? 0 : domain->dimension - 1, 0, 1};
  for (int i = CHECK_LENGTH; i <= CHECK_RADIUS; i++) {
    double ends[2] = {0};
    if (checks[i].name && !measure_ends(simulation, axes[i - CHECK_LENGTH], ends)) return false;
    checks[i].value = i == CHECK_LENGTH ? ends[1] - ends[0] : ends[1];
  }
  if (checks[CHECK_PIECES].name && !measure_pieces(simulation, &checks[CHECK_PIECES].value, status)) return false;
  return !verification->mode || measure_mode(verification->mode, simulation, &checks[CHECK_MODE].value);
}

bool verify_save_exact(const Verification *verification, Simulation *simulation, const char *folder, Status *status) {
  return exact_file_write(&verification->reference, simulation, folder, status);
}

static void print_check(const Check *check) {
  printf("  %-16s %15.8e", check->name, check->value);
  if (has_demand(check)) printf("  %-11s", check->waived ? "not checked" : holds(check) ? "ok" : "FAILED");
  if (check->least > 0) printf("  at least %.4g,", check->least);
  if (isfinite(check->bound)) printf("  at most %.4g", check->bound);
  if (!isnan(check->published)) printf("  published %.9g +- %.2g", check->published, check->tolerance);
  putchar('\n');
}

void verify_print(const Verification *verification) {
  int rows = 0;
  bool any_nan = false;
  for (const Check *check = verification->checks; check < verification->checks + CHECK_COUNT; check++) {
    if (!check->name || !(check->always_shown || has_demand(check))) continue;
    if (rows++ == 0) puts("\nVerification");
    print_check(check);
    any_nan = any_nan || isnan(check->value);
  }
  if (any_nan) puts("  A norm is nan if `where` and `range` keep no node, or if an expression has no value at one.");
  if (verification->waiver) printf("  The norms are not checked: %s.\n", verification->waiver);
}

json_t *verify_report(const Verification *verification) {
  json_t *report = json_object();
  for (const Check *check = verification->checks; check < verification->checks + CHECK_COUNT; check++) {
    if (!check->name) continue;
    json_t *row = json_pack("{so so so}", "value", number_or_null(check->value), "bound", number_or_null(check->bound),
                            "held", is_checked(check) ? json_boolean(holds(check)) : json_null());
    if (check->least > 0) json_object_set_new(row, "least", json_real(check->least));
    if (!isnan(check->published)) {
      json_object_set_new(row, "published", json_real(check->published));
      json_object_set_new(row, "tolerance", number_or_null(check->tolerance));
    }
    json_object_set_new(report, check->name, row);
  }
  return report;
}

bool verify_conclude(const Verification *verification, Status *status) {
  const char *failed = NULL;
  for (const Check *check = verification->checks; check < verification->checks + CHECK_COUNT; check++)
    if (is_checked(check) && !holds(check))
      failed = failed ? deck_format(verification->deck, "%s, %s", failed, check->name) : check->name;
  return !failed || fail(status, STATUS_MISMATCH, "verification failed: %s", failed);
}
