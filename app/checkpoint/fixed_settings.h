// The settings that a restart must keep: those that made the nodes, or give their fields a meaning.
#pragma once
#include "app/deck/deck.h"
#include "physics/settings.h"

// A line each: the kind of section, its place among those of its kind, the key and the value, with tabs between.
// The text lasts as long as the deck. Call after all readers.
const char *fixed_settings(Deck *deck);

// Takes the text that fixed_settings gave an earlier run. Fails, naming a key that differs.
bool deck_keeps_settings(Deck *deck, const char *earlier, const char *checkpoint_path);

// Where the deck names no strain_rate, the earlier run's stays. Call it before fixed_settings.
void keep_strain_rate(Deck *deck, Settings *settings, const char *earlier);
