// What a result came from: the user's changes to the deck, the build and the hardware.
#pragma once
#include <jansson.h>

#include "app/deck/deck.h"
#include "kernels/executor.h"

void provenance_add(json_t *report, Deck *deck, const Executor *executor);
