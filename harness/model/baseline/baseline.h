/* Baseline files: findings that are accepted for now, tests that must not run, and extensions to assume. */
#ifndef CLCONFORM_BASELINE_H
#define CLCONFORM_BASELINE_H

#include "glob_index.h"
#include "pin.h"

enum { LARGEST_BASELINE = 32 << 20, LONGEST_BASELINE_LINE = 8192 };

enum action { ACTION_FAIL, ACTION_FLAKY, ACTION_SKIP, ACTION_ASSUME };
extern const char *const action_names[ACTION_ASSUME + 1];

enum section_key { KEY_PLATFORM, KEY_DEVICE, KEY_DRIVER, KEY_TYPE, KEY_TARGET, KEY_COUNT };
extern const char *const section_key_names[KEY_COUNT];

struct section {
    const char *globs[KEY_COUNT]; /* NULL matches anything */
    size_t line;                  /* of its heading, or 0 */
};

struct entry {
    const char *pattern; /* of finding ids if it has a slash, else of test names; an extension for ACTION_ASSUME */
    enum action action;
    const char *reason;
    const char *file;
    size_t line;
    size_t section;
    size_t same_pattern; /* 1 + the index of the previous entry with this pattern, or 0 */
    struct pin *pin;     /* NULL if it accepts any failure with its name */
};
typedef ARRAY_OF(const struct entry *) entry_list;

/* A zeroed baseline is empty. */
struct baseline {
    ARRAY_OF(struct section) sections;
    ARRAY_OF(struct entry) entries;
    struct string_map patterns;             /* 1 + the index of the last entry for each */
    struct glob_index id_globs;             /* those of them that are globs for ids */
    ARRAY_OF(const char *) test_patterns;   /* those for tests, which a look-up has to try in turn */
    ARRAY_OF(const char *) former_patterns; /* those for ids that now belong to another rule */
    string_list texts;                      /* what the strings above point into */
};

/* Adds a file, or every .txt file of a folder. On failure it gives a message, which the caller frees. */
bool baseline_read(struct baseline *baseline, const char *path, char **error);
/* Adds the paths that it would read. */
bool baseline_files(const char *path, string_list *files, char **error);
/* Whether all of those are regular files, so that reading them cannot block. */
bool baseline_is_on_disk(const char *path);
bool baseline_parse(struct baseline *baseline, const char *name, const char *text, char **error);
void baseline_free(struct baseline *baseline);

bool entry_names_findings(const struct entry *entry);
bool reason_says_todo(const char *reason);
/* A section that names devices applies to their platform too. */
bool section_applies(const struct section *section, const struct target *target);
bool entry_applies(const struct baseline *baseline, const struct entry *entry, const struct target *target);

/* How a pattern matches an id. */
enum id_match { NO_MATCH, MATCHES_FORMER_ID, MATCHES_BEFORE_SPLIT, MATCHES_ID };
enum id_match pattern_matches_id(const char *pattern, const char *id);
/* Whether a `fail` or `flaky` entry is about this finding of this test, whatever its pin says. Without an id, about
   the whole test. */
bool entry_is_about(const struct entry *entry, const char *test_name, const char *id);

/* Visits, once or more, the pattern of each entry that matches this id. */
typedef void pattern_visitor(void *data, const char *pattern, enum id_match match);
void baseline_visit_patterns(const struct baseline *baseline, const char *id, pattern_visitor *visit, void *data);

/* The entries that apply to the case and are about its finding, or without one about the whole test. An exact id goes
   before the others, and otherwise the earlier line. The caller frees the list. */
entry_list baseline_entries_for(const struct baseline *baseline, const struct result *result,
                                const struct finding *finding);
/* A `skip` entry that applies to the target, or NULL. */
const struct entry *baseline_skip(const struct baseline *baseline, const struct target *target, const char *test_name);

/* Each selected device, and each selected platform that has none. */
bool entries_are_judged_on(const struct target *target);

#endif
