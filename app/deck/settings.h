// The sections that describe the physics and how to run it. Errors go to the deck's status.
#pragma once
#include "app/deck/deck.h"
#include "kernels/executor.h"
#include "physics/settings.h"

// From [run], [domain], [gravity], [hydro] and every [material]. The materials last as long as the deck.
Settings read_settings(Deck *deck);

// The axis of geometry = rz is a mirror. Call it once the regions have taken their default boxes.
void close_axis(Domain *domain);

// From [execution]. What the command line has set wins.
ExecutionOptions read_execution(Deck *deck, ExecutionOptions command_line);

// Makes --check show the choices that the back end made.
void record_execution(Deck *deck, const Executor *executor, int64_t nodes);

// Reads `lo` and `hi`. Each is required unless there is a domain to fall back on.
void read_box(Section *section, int dimension, const Domain *fallback, double lo[3], double hi[3]);

// Fails if the key is given.
void refuse_with_faces(Section *section, const char *key);

// Whether some material has strength, which changes the defaults of [hydro].
bool deck_has_solids(Deck *deck);

// The domain and [hydro] must have been read.
void read_materials(Deck *deck, Settings *settings);

// The material whose `file_id` has this number, or -1.
int material_with_file_id(const Settings *settings, double id);

// In deck order, up to a NULL.
const char *const *read_material_names(Deck *deck);
