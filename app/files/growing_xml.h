// An XML file that gains elements at a constant cost each, and is well formed at every moment, also after a kill.
//
// It ends with room: a processing instruction full of blanks, which readers skip. New elements are written inside that,
// followed by the start of another instruction. Blanking the start of the first one then shows them all at once.
#pragma once
#include <stdio.h>

#include "app/files/safe_file.h"

// Offsets in the file. Zeros are no room.
typedef struct {
  long start, end;
} XmlRoom;

// Prints as much room as the file has bytes so far, up to a limit.
XmlRoom xml_print_room(FILE *out);

// The elements must start with four blanks or more, and hold no "?>". Returns false if they are not in the file for any
// reason, such as too little room; the file must then be written anew.
bool xml_add(const SafeFile *file, XmlRoom *room, const char *elements);
