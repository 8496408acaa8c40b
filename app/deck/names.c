// Matching what a user typed against valid names.
#include <ctype.h>
#include <string.h>

#include "app/deck/deck.h"

enum { LONGEST_COMPARED = 40 };

int name_index(const char *typed, const char *const *names) {
  for (int i = 0; names[i]; i++) {
    if (!strcasecmp(typed, names[i])) return i;
  }
  return -1;
}

static int smaller(int a, int b) { return a < b ? a : b; }
static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// The fewest insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
static int edit_distance(const char *a, const char *b) {
  int rows = (int)strnlen(a, LONGEST_COMPARED), columns = (int)strnlen(b, LONGEST_COMPARED);
  int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
  for (int i = 0; i <= rows; i++) cost[i][0] = i;
  for (int j = 0; j <= columns; j++) cost[0][j] = j;
  for (int i = 1; i <= rows; i++) {
    for (int j = 1; j <= columns; j++) {
      int replaced = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
      cost[i][j] = smaller(replaced, 1 + smaller(cost[i - 1][j], cost[i][j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[rows][columns];
}

const char *nearest_name(const char *typed, const char *const *names) {
  const char *nearest = NULL;
  int least = 2 + (int)strnlen(typed, LONGEST_COMPARED) / 4;
  for (; *names; names++) {
    int distance = edit_distance(typed, *names);
    if (distance < least) {
      least = distance;
      nearest = *names;
    }
  }
  return nearest;
}

const char *name_advice(Deck *deck, const char *typed, const char *const *names) {
  enum { MOST_LISTED = 40 };
  const char *nearest = nearest_name(typed, names);
  if (nearest) return deck_format(deck, "did you mean '%s'?", nearest);
  const char *list = "the choices are";
  for (int i = 0; names[i]; i++) {
    if (i == MOST_LISTED) return deck_format(deck, "%s and more", list);
    list = deck_format(deck, "%s%s %s", list, i ? "," : "", names[i]);
  }
  return list;
}
