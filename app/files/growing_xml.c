#include "app/files/growing_xml.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define OPENING "<?r "

// libxml2, and so ParaView, refuses an instruction of 1e7 bytes.
enum { OPENING_BYTES = sizeof OPENING - 1, MOST_ROOM = 8000000 };

XmlRoom xml_print_room(FILE *out) {
  const long start = ftell(out);
  const int blanks = start < MOST_ROOM ? (int)start : MOST_ROOM;
  fprintf(out, OPENING "%*s?>\n", blanks, "");
  return (XmlRoom){start, start + OPENING_BYTES + blanks};
}

static bool write_at(int descriptor, long offset, const char *text, long bytes) {
  return pwrite(descriptor, text, bytes, offset) == bytes;
}

// A user may have replaced the file.
static bool has_room_at(int descriptor, long offset) {
  char found[OPENING_BYTES];
  return pread(descriptor, found, sizeof found, offset) == sizeof found && !memcmp(found, OPENING, sizeof found);
}

bool xml_add(const SafeFile *file, XmlRoom *room, const char *elements) {
  const long start = room->start, bytes = (long)strlen(elements);
  if (start + bytes + OPENING_BYTES > room->end) return false;
  const int descriptor = open(file->path, O_RDWR);
  if (descriptor < 0) return false;
  const bool added = has_room_at(descriptor, start) &&
                     write_at(descriptor, start + OPENING_BYTES, elements + OPENING_BYTES, bytes - OPENING_BYTES) &&
                     write_at(descriptor, start + bytes, OPENING, OPENING_BYTES) && fdatasync(descriptor) == 0 &&
                     write_at(descriptor, start, elements, OPENING_BYTES);
  room->start += bytes;
  return close(descriptor) == 0 && added;
}
