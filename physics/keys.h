// A deck key is one row of a table, which makes the struct member of that name, and which app/deck/deck.h reads:
//
//   KEY(name, type, default, FIXED or FREE at a restart, values [, ONLY_IF(condition)])
//
// The values are NUMBER(range), INTEGER(least, greatest), KEYWORD(names) or BOOLEAN. Rows are read in order, and may
// use earlier members through `self`.
#pragma once

#define KEY_MEMBER(name, type, ...) type name;
