#include "app/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/deck.h"

void print_usage(void) {
  puts(
      "usage: sph DECK [section.key=value ...] [options]    run a simulation\n"
      "       sph compare A B [--rtol R] [--atol [FIELD=]T ...] [--fields F,G]\n"
      "                                                     compare two snapshots\n"
      "       sph export SNAPSHOT                           print a snapshot as columns of text\n"
      "       sph fragments SNAPSHOT                        print its pieces as CSV, largest first\n"
      "       sph info                                      show the version, build and back ends\n"
      "       sph --help, sph --version\n"
      "\n"
      "An override replaces or adds one key: run.end_time=0.1 constants.n=32 material.gas.gamma=1.4\n"
      "\n"
      "  --backend NAME    a back end from `sph info` (default: the fastest usable one)\n"
      "  --threads N       default: what OpenMP gives, so OMP_NUM_THREADS works\n"
      "  --output DIR      default: output/NAME; an earlier run there moves to DIR/previous-N\n"
      "  --overwrite       delete that earlier run's files instead\n"
      "  --restart[=FILE]  continue from DIR/NAME_restart.hdf5, or from FILE\n"
      "  --check           validate, print the node count, the memory needed and every setting, and stop\n"
      "  --quiet           print errors and warnings only\n"
      "\n"
      "Exit status: 0 done; 1 a [verify] bound failed or compare found a difference; 2 bad input; 3 the run failed.\n"
      "The manual's deck.md describes every key.");
}

static const struct option long_options[] = {
    {"backend", required_argument, NULL, 'b'}, {"threads", required_argument, NULL, 't'},
    {"output", required_argument, NULL, 'o'},  {"overwrite", no_argument, NULL, 'w'},
    {"restart", optional_argument, NULL, 'r'}, {"check", no_argument, NULL, 'c'},
    {"quiet", no_argument, NULL, 'q'},         {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},       {0},
};

static bool refuse_option(const char *typed, Status *status) {
  enum { COUNT = sizeof long_options / sizeof *long_options };
  const char *names[COUNT];
  for (int i = 0; i < COUNT; i++) names[i] = long_options[i].name;
  const char *nearest = nearest_name(typed + strspn(typed, "-"), names);
  if (nearest) return fail(status, STATUS_BAD_INPUT, "unknown option '%s'; did you mean '--%s'?", typed, nearest);
  return fail(status, STATUS_BAD_INPUT, "unknown option '%s'; see sph --help", typed);
}

static int parse_threads(const char *text, Status *status) {
  char *end = NULL;
  long threads = strtol(text, &end, 10);
  if (!*end && threads >= 1 && threads <= MAX_THREADS) return (int)threads;
  return fail(status, STATUS_BAD_INPUT, "--threads takes a whole number from 1 to %d, not '%s'", MAX_THREADS, text);
}

static BackendKind parse_backend(const char *text, Status *status) {
  int backend = name_index(text, backend_names);
  if (backend < 0) fail(status, STATUS_BAD_INPUT, "--backend: this build has no back end '%s'; see sph info", text);
  return backend;
}

static void take_option(Options *options, int option, const char *typed, Status *status) {
  if (option == ':' ||
      ((strchr("bto", option) || (option == 'r' && optarg)) && (!*optarg || !strncmp(optarg, "--", 2)))) {
    fail(status, STATUS_BAD_INPUT, "%s needs a value", typed);
    return;
  }
  switch (option) {
    case 'b': options->execution.backend = parse_backend(optarg, status); break;
    case 't': options->execution.threads = parse_threads(optarg, status); break;
    case 'o': options->output = optarg; break;
    case 'w': options->overwrite = true; break;
    case 'r': options->restart = true, options->restart_file = optarg; break;
    case 'c': options->check = true; break;
    case 'q': options->quiet = true; break;
    case 'h': options->help = true; break;
    case 'v': options->version = true; break;
    default: refuse_option(typed, status);
  }
}

static bool is_hdf5_name(const char *word) {
  const char *dot = strrchr(word, '.');
  return dot && !strcmp(dot, ".hdf5") && !strchr(word, '=');
}

bool options_parse(Options *options, int argc, char **argv, Status *status) {
  enum { NOT_AN_OPTION = 1 };  // what getopt gives for one, as its option string starts with '-'
  *options = (Options){.execution = {.backend = BACKEND_DEFAULT, .accumulate = ACCUMULATE_DEFAULT}};
  int words = 0;  // the deck and the overrides, gathered from argv[1] on
  for (int previous = 0; optind < argc && is_ok(status);) {
    char *typed = argv[optind];
    int option = getopt_long(argc, argv, "-:h", long_options, NULL);
    if (option == -1) break;
    if (option == NOT_AN_OPTION) {
      argv[++words] = typed;
      if (previous == 'r' && !options->restart_file && is_hdf5_name(typed))
        fail(status, STATUS_BAD_INPUT, "a checkpoint follows --restart with '=', not a space: --restart=%s", typed);
    } else {
      take_option(options, option, typed, status);
    }
    previous = option;
  }
  while (optind < argc) argv[++words] = argv[optind++];
  if (words > 0) {
    options->deck = argv[1];
    options->overrides = (const char *const *)argv + 2;
    options->override_count = words - 1;
  } else if (!options->help && !options->version) {
    fail(status, STATUS_BAD_INPUT, "no deck was given. Usage: sph DECK [section.key=value ...]; see sph --help");
  }
  return is_ok(status);
}
