// What a result came from: the user's changes to the deck, the build and the hardware.
#pragma once
#include <jansson.h>

#include "app/deck/deck.h"
#include "kernels/executor.h"

// Keys for the report, as a new object.
json_t *provenance(Deck *deck, const Executor *executor);
