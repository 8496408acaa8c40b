// The SESAME-style text tables that SWIFT and WoMa use.
#pragma once
#include "app/deck/deck.h"
#include "physics/material/material.h"

// Reads the file that the key `table` names, into numbers that last as long as the deck. Errors go to its status.
void read_table_file(Section *section, Material *material);
