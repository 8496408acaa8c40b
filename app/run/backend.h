// Which back end a run gets.
#pragma once
#include "kernels/executor.h"

// Opens the back end that is named, or else the first usable one, and fails unless every rank has the same. With
// `explain`, prints why any that is built in was passed over. All ranks call it together.
bool choose_backend(Executor *executor, ExecutionOptions options, bool explain, Status *status);
