/* The compiler agrees with the queries. One kernel for each version of OpenCL C reports every macro and size. */
#include "claims.h"
#include "support/name_lists.h"

#include <string.h>

#define EXTENSION_MACROS "c#preprocessor-directives-for-optional-extensions"

RULE(extension_macro_defined, .level = MUST, .spec = EXTENSION_MACROS,
     .text = "The compiler defines the macro of each listed extension that affects the language.");
RULE(extension_macro_expected, .level = SHOULD, .spec = EXTENSION_MACROS,
     .text = "The compiler defines the macro of a listed extension also where the text is unclear: in versions of "
             "OpenCL C older than the extension, and for one that adds no function.");
RULE(extension_macro_listed, .level = MUST, .spec = EXTENSION_MACROS,
     .text = "The compiler defines the macro of a language extension only if the device lists it.");
RULE(extension_macro_stray, .level = SHOULD, .spec = EXTENSION_MACROS,
     .text = "The compiler defines no macro for any other extension that the device does not list, even if the device "
             "has the same thing as a core feature.");
RULE(feature_macro_defined, .level = MUST, .spec = "c#features", .binds = "OpenCL C 3.0 and later",
     .text = "The macro of each feature in CL_DEVICE_OPENCL_C_FEATURES is defined, as 1 or more.");
RULE(feature_macro_listed, .level = MUST, .spec = "c#features", .binds = "OpenCL C 3.0 and later",
     .text = "The compiler defines a feature's macro only if CL_DEVICE_OPENCL_C_FEATURES lists it.");
RULE(predefined_macro, .level = MUST, .spec = "c#preprocessor-directives-and-macros",
     .text = "The macros for versions, images and byte order agree with the device's answers and the -cl-std option.");
RULE(embedded_profile_macro, .level = SHOULD, .spec = "api#opencl-embedded-profile",
     .text = "__EMBEDDED_PROFILE__ is 1 on the embedded profile and undefined otherwise. The specifications said so up "
             "to OpenCL 2.0, and today's is silent.");
RULE(kernel_data_layout, .level = MUST, .spec = "c#built-in-scalar-data-types",
     .text = "In a kernel, types have their specified sizes, size_t and its kin have the device's address bits, and "
             "bytes are in the device's order.");
RULE(c_version_not_offered, .level = MUST, .spec = "api#opencl-c-version",
     .text = "A build fails if -cl-std asks for a version of OpenCL C that the device does not offer.");

/* What one version of OpenCL C owes. Without a rule, anything goes. */
struct owed {
    const struct rule *rule;
    bool defined;
    cl_uint least; /* 0: any value */
    cl_uint most;
};

struct question {
    const char *subject;
    const char *expression; /* whose value is reported; for a macro, NULL if only its presence is */
    bool is_macro;
    struct owed (*owed)(cl_device_id device, const struct question *question, cl_version c_version);
    struct owed fixed; /* for owed_since() */
    cl_version since;
};

struct question_list {
    struct question *items;
    size_t count;
};

static struct owed exactly(const struct rule *rule, cl_uint value)
{
    return (struct owed){ rule, value != 0, value, value };
}

static struct owed owed_since(MAYBE_UNUSED cl_device_id device, const struct question *question, cl_version c_version)
{
    return c_version >= question->since ? question->fixed : (struct owed){ 0 };
}

static struct owed owed_c_version(MAYBE_UNUSED cl_device_id device, const struct question *question,
                                  cl_version c_version)
{
    return exactly(c_version >= question->since ? &rule_predefined_macro : NULL, version_macro_value(c_version));
}

/* Whether an unlisted extension's part of the language is there all the same, so that its macro misleads nobody. */
static bool is_in_core(cl_device_id device, const struct claim *claim, cl_version c_version)
{
    if (claimed_as(device, claim))
        return true;
    if (strcmp(claim->extension, "cl_khr_depth_images") == 0)
        return c_version >= OPENCL_VERSION(2, 0) && device_fact(device, CL_DEVICE_IMAGE_SUPPORT);
    return strcmp(claim->extension, "cl_khr_subgroups") == 0 && device_version(device) >= OPENCL_VERSION(2, 1) &&
           device_version(device) < OPENCL_VERSION(3, 0);
}

static struct owed owed_extension(cl_device_id device, const struct question *question, cl_version c_version)
{
    const char *name = question->subject;
    const struct claim *claim = extension_claim(name);
    if (name_set_has(record_extensions(device_record(device)), name)) {
        if (!claim || claim->has_no_macro || c_version < claim->since)
            return (struct owed){ 0 };
        bool newest = c_version == device_newest_c_version(device) && claim->plain_since != UINT32_MAX;
        bool plain = newest || c_version >= claim->plain_since;
        return (struct owed){ plain ? &rule_extension_macro_defined : &rule_extension_macro_expected, .defined = true };
    }
    if (device_has_extension(device, name) ||
        name_set_has(record_extensions(platform_record(device_platform(device))), name))
        return (struct owed){ 0 };
    bool plain =
        claim && !claim->has_no_macro && claim->plain_since != UINT32_MAX && !is_in_core(device, claim, c_version);
    return (struct owed){ plain ? &rule_extension_macro_listed : &rule_extension_macro_stray, .defined = false };
}

static struct owed owed_feature(cl_device_id device, const struct question *question, cl_version c_version)
{
    const cl_name_version *listed = listed_feature(device, question->subject);
    if (c_version < OPENCL_VERSION(3, 0) || (listed && c_version < version_without_patch(listed->version)))
        return (struct owed){ 0 };
    return listed ? (struct owed){ &rule_feature_macro_defined, true, 1, UINT32_MAX }
                  : exactly(&rule_feature_macro_listed, 0);
}

static void ask(struct question_list *list, struct question question)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].subject, question.subject) == 0)
            return;
    }
    list->items[list->count++] = question;
}

static void ask_macro(struct question_list *list, const char *name, cl_version since, struct owed owed)
{
    ask(list, (struct question){ name, name, true, owed_since, owed, since });
}

static void ask_layout(struct question_list *list, const char *subject, const char *expression, cl_ulong value)
{
    ask(list, (struct question){ subject, expression, false, owed_since,
                                 exactly(&rule_kernel_data_layout, (cl_uint)value), 0 });
}

enum { C_VERSION_QUESTION = 0 }; /* it is asked first */

static void ask_predefined(struct question_list *list, cl_device_id device)
{
    const struct rule *rule = &rule_predefined_macro;
    cl_version version = device_version(device);
    bool little_endian = device_fact(device, CL_DEVICE_ENDIAN_LITTLE) != 0;

    ask(list, (struct question){ "__OPENCL_C_VERSION__", "__OPENCL_C_VERSION__", true, owed_c_version,
                                 .since = OPENCL_VERSION(1, 2) });
    ask_macro(list, "__OPENCL_VERSION__", 0,
              version <= OPENCL_VERSION(2, 0) ? exactly(rule, version_macro_value(version))
                                              : (struct owed){ rule, true, 200, UINT32_MAX });
    ask_macro(list, "CL_VERSION_1_0", OPENCL_VERSION(1, 1), exactly(rule, 100));
    for (size_t i = 0; i < known_c_versions.count; i++) {
        cl_version named = known_c_versions.items[i];
        ask_macro(list, text("CL_VERSION_%u_%u", CL_VERSION_MAJOR(named), CL_VERSION_MINOR(named)), named,
                  exactly(rule, version_macro_value(named)));
    }
    ask_macro(list, "__IMAGE_SUPPORT__", 0, exactly(rule, device_fact(device, CL_DEVICE_IMAGE_SUPPORT) != 0));
    ask_macro(list, "__ENDIAN_LITTLE__", 0, exactly(rule, little_endian));
    ask_macro(list, "__EMBEDDED_PROFILE__", 0, exactly(&rule_embedded_profile_macro, device_is_embedded(device)));

    ask_layout(list, "CL_DEVICE_ADDRESS_BITS",
               "8 * (sizeof(size_t) | sizeof(ptrdiff_t) | sizeof(intptr_t) | sizeof(uintptr_t))",
               device_fact(device, CL_DEVICE_ADDRESS_BITS));
    ask_layout(list, "CL_DEVICE_ENDIAN_LITTLE", "((constant uchar *)&bytes_4_3_2_1)[0]", little_endian ? 1 : 4);
    ask_layout(list, "short", "sizeof(short)", 2);
    ask_layout(list, "int", "sizeof(int)", 4);
    ask_layout(list, "float", "sizeof(float)", 4);
    ask_layout(list, "float16", "sizeof(float16)", 64);
}

static struct question_list questions_for(cl_device_id device)
{
    enum { PREDEFINED_ROOM = 32 };
    size_t extension_count = 0;
    const struct extension *extensions = registry_extensions(&extension_count);
    struct name_version_list features = listed_features(device);
    struct question_list list = {
        scratch((PREDEFINED_ROOM + extension_count + 2 * claim_count + features.count) * sizeof *list.items), 0
    };

    ask_predefined(&list, device);
    for (size_t i = 0; i < claim_count; i++) {
        if (claims[i].extension && !claims[i].has_no_macro)
            ask(&list, (struct question){ claims[i].extension, .is_macro = true, .owed = owed_extension });
        if (claims[i].feature)
            ask(&list, (struct question){ claims[i].feature, claims[i].feature, true, .owed = owed_feature });
    }
    for (size_t i = 0; i < extension_count; i++)
        ask(&list, (struct question){ extensions[i].name, .is_macro = true, .owed = owed_extension });
    for (size_t i = 0; i < features.count; i++) {
        const char *name = features.items[i].name;
        if (is_identifier(name) && strspn(name, "0123456789") == 0)
            ask(&list, (struct question){ name, name, true, .owed = owed_feature });
    }
    return list;
}

/* The answers of one build: for each question, whether it is defined and its value. */
struct reading {
    cl_version c_version;
    const char *option;
    struct probe *probes;
};

static void take_reading(struct test_env env, struct question_list questions, struct reading *reading)
{
    reading->probes = scratch(questions.count * sizeof *reading->probes);
    for (size_t i = 0; i < questions.count; i++) {
        const struct question *question = &questions.items[i];
        const char *body = text("out[0] = 1; out[1] = (%s + 0);", question->expression ? question->expression : "");
        reading->probes[i] = (struct probe){ .subject = question->subject, .word_count = 2 };
        reading->probes[i].body = question->is_macro ? text("#ifdef %s\n%s\n#endif", question->subject, body) : body;
    }
    run_probes(env.device, env.context, env.queue,
               (struct probe_batch){ .name = text("macros%s", reading->option),
                                     .options = reading->option,
                                     .preamble = "constant uint bytes_4_3_2_1 = 0x04030201;",
                                     .probes = reading->probes,
                                     .probe_count = questions.count });
}

/* A build without -cl-std that takes the wrong version has one finding for that, and owes the rest of what it took. */
static cl_version version_to_judge(cl_device_id device, const struct reading *reading, size_t index)
{
    const struct probe *reported = &reading->probes[C_VERSION_QUESTION];
    if (*reading->option || index == C_VERSION_QUESTION || reading->c_version < OPENCL_VERSION(1, 2) ||
        reported->outcome != PROBE_DONE)
        return reading->c_version;
    struct version_list offered = device_c_versions(device);
    for (size_t i = 0; i < offered.count; i++) {
        if (version_macro_value(offered.items[i]) == reported->words[1])
            return offered.items[i];
    }
    return reading->c_version;
}

static bool is_as_owed(const struct probe *probe, struct owed owed)
{
    if (probe->outcome != PROBE_DONE || (probe->words[0] != 0) != owed.defined)
        return false;
    return owed.least == 0 || (probe->words[1] >= owed.least && probe->words[1] <= owed.most);
}

static const char *owed_text(const struct question *question, struct owed owed)
{
    if (!question->is_macro)
        return text("%s is %u", question->expression, owed.least);
    if (owed.least == 0)
        return owed.defined ? "defined" : "undefined";
    return text("defined as %u%s", owed.least, owed.most > owed.least ? " or more" : "");
}

static const char *answer_of(const struct question *question, const struct probe *probe)
{
    if (probe->outcome != PROBE_DONE)
        return probe->failure;
    if (!probe->words[0])
        return "undefined";
    return question->expression ? text("%u", probe->words[1]) : "defined";
}

static void report(const char *subject, const struct question *question, struct owed owed, const struct probe *probe,
                   const char *answers)
{
    if (probe->outcome == PROBE_DONE && is_being_reproduced(owed.rule, subject)) {
        const cl_uint right[] = { owed.defined, owed.least };
        size_t word = (probe->words[0] != 0) == owed.defined;
        note_wrong_probe_words(probe, word, word == 0 || owed.least == owed.most ? &right[word] : NULL, 1);
    }
    check_probe_failed(owed.rule, subject, owed_text(question, owed), answers, probe);
}

/* One check for each question. It shows the gravest wrong answer, and every build that broke the same rule. */
static void judge(cl_device_id device, const char *subject, const struct question *question, size_t index,
                  const struct reading *readings, size_t reading_count)
{
    struct owed shown = { 0 };
    const char *wrong = NULL;
    const struct probe *shown_probe = NULL;
    for (const struct reading *reading = readings; reading < readings + reading_count; reading++) {
        const struct probe *probe = &reading->probes[index];
        struct owed owed = question->owed(device, question, version_to_judge(device, reading, index));
        if (!owed.rule || !probe_was_judged(probe))
            continue;
        if (is_as_owed(probe, owed)) {
            shown = wrong ? shown : owed;
            continue;
        }
        const char *answer =
            text("%s with %s", answer_of(question, probe), *reading->option ? reading->option : "no -cl-std");
        if (!wrong || (owed.rule->level == MUST && shown.rule->level != MUST)) {
            shown = owed;
            wrong = answer;
            shown_probe = probe;
        } else if (owed.rule == shown.rule && owed.least == shown.least) {
            wrong = text("%s; %s", wrong, answer);
        }
    }
    if (shown_probe)
        report(subject, question, shown, shown_probe, wrong);
    else if (shown.rule)
        check_passed(shown.rule, subject);
}

TEST(language_macros, .setup = needs_compiler, .cost = 7,
     .summary = "In each version of OpenCL C offered, the compiler's macros and type sizes agree with the queries")
{
    struct version_list versions = device_c_versions(device);

    /* The first build has no option, which means the newest OpenCL C 1.x. */
    struct reading *readings = scratch((versions.count + 1) * sizeof *readings);
    size_t reading_count = 1;
    readings[0].option = "";
    for (size_t i = 0; i < versions.count; i++) {
        if (versions.items[i] < OPENCL_VERSION(2, 0))
            readings[0].c_version = versions.items[i];
        if (*c_version_option(versions.items[i]))
            readings[reading_count++] =
                (struct reading){ versions.items[i], c_version_option(versions.items[i]), NULL };
    }

    struct question_list questions = questions_for(device);
    for (size_t i = 0; i < reading_count; i++)
        take_reading(test_env, questions, &readings[i]);
    /* Many drivers take the wrong version by default. Accepting that must not accept an ignored -cl-std too. */
    const struct question *version = &questions.items[C_VERSION_QUESTION];
    judge(device, version->subject, version, C_VERSION_QUESTION, readings, 1);
    judge(device, "__OPENCL_C_VERSION__:option", version, C_VERSION_QUESTION, readings + 1, reading_count - 1);
    for (size_t i = C_VERSION_QUESTION + 1; i < questions.count; i++)
        judge(device, questions.items[i].subject, &questions.items[i], i, readings, reading_count);
    return TEST_PASS;
}

TEST(language_versions_refused, .setup = needs_compiler, .cost = 2,
     .summary = "A version of OpenCL C that the device does not offer is refused")
{
    struct version_list offered = device_c_versions(device);

    /* The text asks for a failure only above CL_DEVICE_OPENCL_C_VERSION, which may be 3.0 where 2.0 is not listed. */
    cl_version compatible = device_c_version(device);
    size_t tried = 0;
    for (size_t i = 0, next = 0; i < known_c_versions.count; i++) {
        cl_version version = known_c_versions.items[i];
        if (next < offered.count && offered.items[next] == version) {
            next++;
        } else if (version > compatible && version <= device_version(device)) {
            const char *option = c_version_option(version);
            cl_int error = build_source(context, device, "kernel void empty(global int *p) { *p = 1; }", option).error;
            if (error != CL_BLOCKED)
                check_that(c_version_not_offered, strchr(option, '=') + 1, error != CL_SUCCESS,
                           text("a build with %s fails", option), "CL_SUCCESS");
            tried++;
        }
    }
    return tried > 0 ? TEST_PASS : skip_test("the device need refuse no version of OpenCL C up to its own");
}
