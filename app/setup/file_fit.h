#pragma once
#include "app/setup/setup.h"

// Warns where the dimension, box or units of a file do not fit the deck. It needs only the headers and the bounds.
void warn_of_unfit_files(const Setup *setup);
