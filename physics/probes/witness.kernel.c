#include "physics/probes/witness.h"

#include "kernels/node_loop.h"
#include "physics/advance.h"
#include "physics/terms/rings.h"

KERNEL_FN real age_of(const WitnessArgs *args, Nodes n) {
  return args->ticking ? args->time - load(args->hydro.field.of[LAST_TIME], n) : zero();
}

// No axis of an ellipsoid is longer than if all its others were the shortest.
KERNEL_FN real reach_of(const HydroView *hydro, Nodes n) {
  const real inverse_h = load(hydro->field.of[INVERSE_H], n);
  if (!(hydro->features & ASPH)) return hydro->kernel.extent / inverse_h;
  const real largest = load(hydro->field.of[LARGEST_INVERSE_H], n);
  return hydro->kernel.extent * det_h(largest / inverse_h, hydro->dimension) / largest;
}

// A bit for each lane. No image of a node is nearer to a point of the domain than the nearest periodic one.
KERNEL_FN unsigned witnesses_among(const WitnessArgs *args, Nodes n) {
  const Vec x = position_at_age(&args->hydro, n, age_of(args, n));
  const real reach = reach_of(&args->hydro, n);
  unsigned found = 0;
  for (int p = 0; p < args->probe_count; p++) {
    const Probe *probe = &READ(Probe, args->probes, p);
    if (probe->follows) {
      for (int l = 0; l < n.count; l++)
        found |= (unsigned)(READ(uint64_t, args->hydro.field.of[ID], n.first + l) == probe->node) << l;
    } else {
      const Vec y = vec(shortest_offset(&args->domain, 0, x.x - probe->at[0]),
                        shortest_offset(&args->domain, 1, x.y - probe->at[1]),
                        shortest_offset(&args->domain, 2, x.z - probe->at[2]));
      found |= mask_bits(first_lanes(n.count) & less(vec_dot(y, y), square(reach)));
    }
  }
  return found;
}

KERNEL_FN void count_batch(const WitnessArgs *args, Nodes n) {
  int count = 0;
  for (unsigned found = witnesses_among(args, n); found; found &= found - 1) count++;
  WRITE(int, args->counts, n.first / LANES) = count;
}
NODE_KERNEL(count_witnesses, WitnessArgs, count_batch)

KERNEL_FN void list_batch(const WitnessArgs *args, Nodes n) {
  const HydroView *hydro = &args->hydro;
  const View *field = hydro->field.of;
  int64_t at = READ(int64_t, args->offsets, n.first / LANES);
  if (at == READ(int64_t, args->offsets, n.first / LANES + 1)) return;
  const real age = age_of(args, n);
  Vec x = position_at_age(hydro, n, age);
  Vec v = vec_add_scaled(load_vec(field[VELOCITY], n), age, applied_acceleration(hydro, n));
  real volume = section_mass(hydro, n) / load(field[DENSITY], n);
  for (unsigned found = witnesses_among(args, n); found; found &= found - 1) {
    const int l = lowest_bit(found), i = n.first + l;
    Witness *to = &WRITE(Witness, args->witnesses, at++);
    Reading *state = &to->state;
    to->id = READ(uint64_t, field[ID], i);
    state->position[0] = LANE(x.x, l), state->position[1] = LANE(x.y, l), state->position[2] = LANE(x.z, l);
    state->velocity[0] = LANE(v.x, l), state->velocity[1] = LANE(v.y, l), state->velocity[2] = LANE(v.z, l);
    state->density = READ(double, field[DENSITY], i);
    state->pressure = READ(double, field[PRESSURE], i);
    to->volume = LANE(volume, l);
    to->inverse_h = READ(double, field[INVERSE_H], i);
    for (int c = 0; c < 6; c++) {
      state->stress[c] = hydro->features & STRENGTH ? READ(double, field[STRESS], field_index(field[STRESS], c, i)) : 0;
      to->h[c] = hydro->features & ASPH ? READ(double, field[H_TENSOR], field_index(field[H_TENSOR], c, i)) : 0;
    }
  }
}
NODE_KERNEL(list_witnesses, WitnessArgs, list_batch)
