// There is no closed form, so this follows spherical shells on a staggered mesh, by the midpoint rule. The viscosity is
// a radial stress, and is limited so that a homologous fall makes no heat.
#include "app/verify/evrard.h"

enum { SHELLS = 500 };
#define COURANT 0.6
#define FIRST_ENERGY 0.05

// Shell k lies between the faces k and k + 1.
typedef struct {
  double radius[SHELLS + 1], velocity[SHELLS + 1], energy[SHELLS];
} Shells;

typedef struct {
  double gamma, time;
  Shells now;
} Collapse;

// On each shell's two faces, away from its middle.
typedef struct {
  double inner[SHELLS + 1], outer[SHELLS], longest_step;
} Forces;

static double mass_within(double face) { return face * face / (SHELLS * SHELLS); }
static double mass_of(int shell) { return mass_within(shell + 1) - mass_within(shell); }

static double density_of(const Shells *s, int k) {
  const double a = s->radius[k], b = s->radius[k + 1];
  return mass_of(k) / (4 * M_PI / 3 * (b * b * b - a * a * a));
}

static double smaller(double a, double b) { return a < b ? a : b; }

static Forces forces_in(const Shells *s, double gamma) {
  double slope[SHELLS + 2], fastest = 0;
  for (int k = 0; k < SHELLS; k++)
    slope[k + 1] = (s->velocity[k + 1] - s->velocity[k]) / (s->radius[k + 1] - s->radius[k]);
  slope[0] = slope[1], slope[SHELLS + 1] = slope[SHELLS];
  Forces forces = {0};
  for (int k = 0; k < SHELLS; k++) {
    const double a = s->radius[k], b = s->radius[k + 1], density = density_of(s, k), own = slope[k + 1];
    double jump = 0;
    if (own < 0) {
      const double below = slope[k] / own, above = slope[k + 2] / own;
      const double smooth = smaller(smaller((below + above) / 2, 2 * smaller(below, above)), 1);
      jump = -own * (b - a) * smaller(1 - smooth, 1);
    }
    const double half = (gamma + 1) / 4 * jump, shock = half + sqrt(half * half + gamma * (gamma - 1) * s->energy[k]);
    const double pressure = (gamma - 1) * density * s->energy[k], drag = density * shock * jump * (a + b) * (a + b) / 4;
    forces.inner[k] = 4 * M_PI * (pressure * a * a + drag);
    forces.outer[k] = 4 * M_PI * (pressure * b * b + drag);
    fastest = -smaller(-fastest, -shock / (b - a) - 2 * fabs(own));
  }
  forces.longest_step = COURANT / fastest;
  return forces;
}

// By the forces of the state `seen`. The heat is the work at the mean velocity, which keeps the energy.
static Shells advanced(const Shells *from, const Shells *seen, const Forces *forces, double dt) {
  Shells to = *from;
  double mean_below = 0;
  for (int face = 1; face <= SHELLS; face++) {
    const double below = mass_of(face - 1), inertia = (below + (face < SHELLS ? mass_of(face) : 0)) / 2;
    const double within = mass_within(face) + (inertia - below) / 2, r = seen->radius[face];
    to.velocity[face] += dt * ((forces->outer[face - 1] - forces->inner[face]) / inertia - within / (r * r));
    const double mean = (from->velocity[face] + to.velocity[face]) / 2;
    to.radius[face] += dt * mean;
    to.energy[face - 1] -= dt * (forces->outer[face - 1] * mean - forces->inner[face - 1] * mean_below) / below;
    mean_below = mean;
  }
  return to;
}

static void start(Collapse *collapse) {
  collapse->time = 0;
  for (int k = 0; k <= SHELLS; k++) collapse->now.radius[k] = (double)k / SHELLS, collapse->now.velocity[k] = 0;
  for (int k = 0; k < SHELLS; k++) collapse->now.energy[k] = FIRST_ENERGY;
}

static void follow(Collapse *collapse, double time) {
  if (time < collapse->time) start(collapse);
  while (collapse->time < time) {
    const Forces first = forces_in(&collapse->now, collapse->gamma);
    const double end = fmin(collapse->time + first.longest_step, time), dt = end - collapse->time;
    const Shells middle = advanced(&collapse->now, &collapse->now, &first, dt / 2);
    const Forces second = forces_in(&middle, collapse->gamma);
    collapse->now = advanced(&collapse->now, &middle, &second, dt);
    collapse->time = dt > 0 ? end : time;
  }
}

static double middle_of(const double *face, int shell) { return (face[shell] + face[shell + 1]) / 2; }

static ExactState evrard_state(const void *problem, double distance, double time) {
  Collapse *collapse = *(Collapse *const *)problem;
  follow(collapse, time);
  const Shells *s = &collapse->now;
  if (distance > s->radius[SHELLS]) return (ExactState){0};
  int k = 0;
  for (int step = SHELLS - 1; step > 1;) {
    const int half = step / 2;
    if (middle_of(s->radius, k + half) <= distance) k += half;
    step -= half;
  }
  const double inner = middle_of(s->radius, k);
  const double out = fmax(0, fmin((distance - inner) / (middle_of(s->radius, k + 1) - inner), 1)), in = 1 - out;
  const double a = density_of(s, k), b = density_of(s, k + 1);
  return gas_state(collapse->gamma, in * a + out * b,
                   in * middle_of(s->velocity, k) + out * middle_of(s->velocity, k + 1),
                   (collapse->gamma - 1) * (in * a * s->energy[k] + out * b * s->energy[k + 1]));
}

// The problem is a pointer to the shells, which are followed to each time that is asked for.
static const void *read_evrard(Section *section, const Settings *settings, int geometry) {
  if (geometry != 3 || settings->gravitation.constant != 1)
    deck_fail(section, "solution", "evrard is for a sphere in 3-D, with constant = 1 in [gravity]");
  Collapse **collapse = deck_allocate(section->deck, sizeof(Collapse *));
  *collapse = deck_allocate(section->deck, sizeof **collapse);
  (*collapse)->gamma = exact_read_gamma(section, "gamma", settings);
  start(*collapse);
  return collapse;
}

const ExactSolution evrard_solution = {read_evrard, evrard_state, .radial = true};
