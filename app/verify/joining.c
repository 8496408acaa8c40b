#include "app/verify/joining.h"

#define FAILED_DAMAGE 0.99
#define JOINED_WITHIN 1.5  // node widths

bool start_piece(BodyNode *node, int place, const Domain *domain) {
  node->reach = JOINED_WITHIN * node_width(domain, node->mass / node->density, node->x[1]);
  node->joined_to = place;
  return node->damage <= FAILED_DAMAGE;
}

int piece_of(BodyNode *nodes, int i) {
  while (nodes[i].joined_to != i) i = nodes[i].joined_to = nodes[nodes[i].joined_to].joined_to;
  return i;
}

static bool are_joined(const BodyNode *a, const BodyNode *b) {
  double squared = 0;
  for (int axis = 0; axis < 3; axis++) squared += (a->x[axis] - b->x[axis]) * (a->x[axis] - b->x[axis]);
  return squared < a->reach * a->reach && squared < b->reach * b->reach && a->material == b->material &&
         a->body == b->body;
}

int join_ahead(BodyNode *nodes, int i, int first, int end) {
  int lost = 0;
  for (int j = first; j < end && nodes[j].x[0] - nodes[i].x[0] < nodes[i].reach; j++) {
    if (!are_joined(&nodes[i], &nodes[j])) continue;
    const int piece = piece_of(nodes, i), other = piece_of(nodes, j);
    nodes[other].joined_to = piece;
    lost += piece != other;
  }
  return lost;
}
