#include "physics/fields.h"

#include "physics/features.h"

_Static_assert((int)FIELD_COUNT <= (int)FIELD_LIST_CAPACITY, "raise FIELD_LIST_CAPACITY");

#define FIELD_SPEC(index, text, shape_, role_, features, ...) \
  {.name = (text), .shape = SHAPE_##shape_, .role = ROLE_##role_, .needs = (features), .unit = __VA_ARGS__},
const FieldSpec field_specs[FIELD_COUNT] = {FIELDS(FIELD_SPEC)};
