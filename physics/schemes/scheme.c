#include "physics/schemes/scheme.h"

#define SCHEME_ADDRESS(name) &name##_scheme,
#define KEY_DEFAULT(name, type, fallback, ...) .name = (fallback),

const SchemeInfo *scheme_info(Scheme scheme) {
  static const SchemeInfo *const all[] = {SCHEMES(SCHEME_ADDRESS)};
  return all[scheme];
}

Hydro scheme_hydro(Scheme scheme, KernelKind kernel, int dimension, bool has_solids) {
  Hydro hydro = {.scheme = scheme, .kernel = kernel, HYDRO_KEYS(KEY_DEFAULT)};
  scheme_info(scheme)->adjust_hydro(&hydro, dimension, has_solids);
  return hydro;
}

Stepping scheme_stepping(const Settings *settings) {
  Stepping stepping = {STEPPING_KEYS(KEY_DEFAULT)};
  scheme_info(settings->hydro.scheme)->adjust_stepping(&stepping, settings);
  return stepping;
}
