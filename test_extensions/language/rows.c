#include "rows.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1024, LONGEST_WORD = 64, MOST_NEEDS = 12 };

/* Words of the language that ask for something. A type's word also stands for its vectors. */
static const struct {
    const char *word;
    const char *needs[3];
    cl_version since;
} language_words[] = {
    { "CL_VERSION_1_1", .since = OPENCL_VERSION(1, 1) },
    { "CL_VERSION_1_2", .since = OPENCL_VERSION(1, 2) },
    { "CL_VERSION_2_0", .since = OPENCL_VERSION(2, 0) },
    { "CL_VERSION_3_0", .since = OPENCL_VERSION(3, 0) },
    { "long", .needs = { "__opencl_c_int64" } },
    { "ulong", .needs = { "__opencl_c_int64" } },
    { "double", .needs = { "cl_khr_fp64" } },
    { "half", .needs = { "cl_khr_fp16" } },
    { "generic", .needs = { "__opencl_c_generic_address_space" } },
    { "pipe", .needs = { "__opencl_c_pipes" } },
    { "ndrange_t", .needs = { "__opencl_c_device_enqueue" } },
    { "clk_event_t", .needs = { "__opencl_c_device_enqueue" } },
    { "read_write", .needs = { "__opencl_c_read_write_images" } },
    { "image2d_t", .needs = { "__opencl_c_images" } },
    { "image3d_t", .needs = { "__opencl_c_images" } },
    { "image1d_t", { "__opencl_c_images" }, OPENCL_VERSION(1, 2) },
    { "image1d_buffer_t", { "__opencl_c_images" }, OPENCL_VERSION(1, 2) },
    { "image1d_array_t", { "__opencl_c_images" }, OPENCL_VERSION(1, 2) },
    { "image2d_array_t", { "__opencl_c_images" }, OPENCL_VERSION(1, 2) },
    { "image2d_depth_t", .needs = { "__opencl_c_images", "cl_khr_depth_images" } },
    { "image2d_array_depth_t", .needs = { "__opencl_c_images", "cl_khr_depth_images" } },
    { "atomic_long", .needs = { "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics" } },
    { "atomic_ulong", .needs = { "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics" } },
    { "atomic_double", .needs = { "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics" } },
    { "memory_order_acquire", .needs = { "__opencl_c_atomic_order_acq_rel" } },
    { "memory_order_release", .needs = { "__opencl_c_atomic_order_acq_rel" } },
    { "memory_order_acq_rel", .needs = { "__opencl_c_atomic_order_acq_rel" } },
    { "memory_order_seq_cst", .needs = { "__opencl_c_atomic_order_seq_cst" } },
    { "memory_scope_sub_group", .needs = { "cl_khr_subgroups" } },
    { "memory_scope_device", .needs = { "__opencl_c_atomic_scope_device" } },
    { "memory_scope_all_svm_devices", .needs = { "__opencl_c_atomic_scope_all_devices" } },
    { "memory_scope_all_devices", { "__opencl_c_atomic_scope_all_devices" }, OPENCL_VERSION(3, 0) },
};

static bool lacks_3d_images(cl_device_id device)
{
    return device_is_embedded(device) && device_fact(device, CL_DEVICE_IMAGE_SUPPORT) &&
           device_fact(device, CL_DEVICE_IMAGE3D_MAX_WIDTH) == 0;
}

static bool lacks_2d_array_writes(cl_device_id device)
{
    return device_is_embedded(device) && device_version(device) < OPENCL_VERSION(3, 0) &&
           !device_has_extension(device, "cles_khr_2d_image_array_writes");
}

static bool lacks_narrow_stores(cl_device_id device)
{
    return device_newest_c_version(device) < OPENCL_VERSION(1, 1) &&
           !device_has_extension(device, "cl_khr_byte_addressable_store");
}

static bool lacks_16_shorts_in_a_block(cl_device_id device)
{
    return record_extension_revision(device_record(device), "cl_intel_subgroups_short") < OPENCL_VERSION(1, 1);
}

/* They came in 2019, before the extensions had numbered revisions. */
static bool lacks_shuffles_of_3(cl_device_id device)
{
    return record_extension_revision(device_record(device), "cl_intel_subgroups") == 0;
}

/* Parts of the language that some devices may lack, and the phrases by which a line uses them. */
static const struct {
    bool (*is_in)(cl_device_id device);
    const char *phrases[9];
} gaps[] = {
    { lacks_3d_images, { "image3d_t" } },
    { lacks_2d_array_writes, { "write_only image2d_array", "read_write image2d_array" } },
    { lacks_narrow_stores,
      { ": char ", ": uchar ", ": char2 ", ": uchar2 ", ": short ", ": ushort ", ": half ", "half *" } },
    { lacks_16_shorts_in_a_block, { "read_us16", "write_us16" } },
    { lacks_shuffles_of_3, { "3 intel_sub_group_shuffle" } },
};

struct expansion {
    struct line_list *lines;
    cl_device_id device;
    bool has_gap[ARRAY_COUNT(gaps)];
    cl_version c_version;
    const char **claimed;  /* claimed_as() of each claim */
    struct name_set words; /* with the index in language_words[] in place of a version */
    struct name_set names; /* with the index in claims[] */
};

struct needs {
    bool unmet;
    size_t claims[MOST_NEEDS];
    size_t count;
};

static void need_claim(const struct expansion *expansion, struct needs *needs, const char *name)
{
    const struct listed_name *found = name_set_find(&expansion->names, name);
    if (!found)
        return;
    needs->unmet |= !expansion->claimed[found->version];
    for (size_t i = 0; i < needs->count; i++) {
        if (needs->claims[i] == found->version)
            return;
    }
    if (needs->count < MOST_NEEDS)
        needs->claims[needs->count++] = found->version;
}

static void need_word(const struct expansion *expansion, struct needs *needs, char *word, size_t length)
{
    need_claim(expansion, needs, word);
    const struct listed_name *found = name_set_find(&expansion->words, word);
    if (!found && isalpha((unsigned char)word[0]) && isdigit((unsigned char)word[length - 1])) {
        needs->unmet |= c_type_named(word).width == 3 && expansion->c_version < OPENCL_VERSION(1, 1);
        word[strcspn(word, "0123456789")] = '\0';
        found = name_set_find(&expansion->words, word);
    }
    if (!found)
        return;
    needs->unmet |= expansion->c_version < language_words[found->version].since;
    for (const char *const *name = language_words[found->version].needs; *name; name++)
        need_claim(expansion, needs, *name);
}

static struct needs needs_of(const struct expansion *expansion, const char *line)
{
    struct needs needs = { 0 };
    for (const char *at = line; *at && !needs.unmet;) {
        char word[LONGEST_WORD];
        size_t length = 0;
        while (length < sizeof word - 1 && (isalnum((unsigned char)*at) || *at == '_'))
            word[length++] = *at++;
        word[length] = '\0';
        if (length == 0)
            at++;
        else if (*at != '*' || strcmp(word, "half") != 0) /* every device has pointers to half */
            need_word(expansion, &needs, word, length);
    }
    return needs;
}

static bool meets_gap(const struct expansion *expansion, const char *line)
{
    for (size_t i = 0; i < ARRAY_COUNT(gaps); i++) {
        for (const char *const *phrase = gaps[i].phrases; expansion->has_gap[i] && *phrase; phrase++) {
            if (strstr(line, *phrase))
                return true;
        }
    }
    return false;
}

static struct line *new_line(struct line_list *lines)
{
    if (lines->count == lines->capacity) {
        lines->capacity = lines->capacity * 4 + 64;
        struct line *items = scratch(lines->capacity * sizeof *items);
        if (lines->count > 0)
            memcpy(items, lines->items, lines->count * sizeof *items);
        lines->items = items;
    }
    lines->items[lines->count].order = lines->count;
    return &lines->items[lines->count++];
}

static const char *take_bracketed(const char **at, const char *brackets)
{
    if (**at != brackets[0])
        return NULL;
    const char *inside = text("%.*s", (int)strcspn(*at + 1, brackets + 1), *at + 1);
    *at += strlen(inside) + strlen("[] ");
    return inside;
}

static struct signature split_name(const char *name)
{
    size_t length = strcspn(name, ":");
    return (struct signature){ .function = text("%.*s", (int)length, name),
                               .overload = name + length + !!name[length] };
}

/* A function's name without what tells its forms, widths and rounding modes apart. */
static const char *family_of(const struct signature *signature)
{
    static const char *const suffixes[] = { "_explicit", "_rte", "_rtz", "_rtp", "_rtn" };
    const char *function = signature->function;
    bool is_block = strstr(function, "_block_") != NULL;
    bool has_width = is_block || begins_with(function, "convert_") || begins_with(function, "as_") ||
                     begins_with(function, "vload") || begins_with(function, "vstore");
    char *family = scratch(strlen(function) + 1);
    size_t length = 0;
    for (const char *at = function; *at; at++) {
        if (!has_width || !isdigit((unsigned char)*at))
            family[length++] = *at;
    }
    for (size_t i = 0; i < ARRAY_COUNT(suffixes); i++) {
        char *suffix = strstr(family, suffixes[i]);
        if (suffix)
            *suffix = '\0';
    }
    return is_block && strstr(signature->overload, "image") ? text("%s:image", family) : family;
}

static void add_line(const struct expansion *expansion, const char *expanded)
{
    struct needs needs = needs_of(expansion, expanded);
    if (needs.unmet || needs.count == 0 || meets_gap(expansion, expanded))
        return;

    struct line *line = new_line(expansion->lines);
    const char **relies_on = scratch((needs.count + 1) * sizeof *relies_on);
    const char *pragmas = "";
    for (size_t i = 0; i < needs.count; i++) {
        size_t claim = needs.claims[i];
        relies_on[i] = expansion->claimed[claim];
        if (relies_on[i] == claims[claim].extension)
            pragmas = text("%s#pragma OPENCL EXTENSION %s : enable\n", pragmas, relies_on[i]);
        line->loose |= is_claimed_loosely(expansion->device, &claims[claim]);
        if (claim > line->claim)
            line->claim = claim;
    }

    const char *rest = strchr(expanded, ':') + 2;
    const char *name = take_bracketed(&rest, "<>");
    line->aside = take_bracketed(&rest, "[]");
    line->signature = name ? split_name(name) : parse_signature(rest);
    line->probe = (struct probe){ .subject = expansion->claimed[line->claim],
                                  .relies_on = relies_on,
                                  .name = text("%s", rest),
                                  .declarations = pragmas,
                                  .function = line->signature.function,
                                  .family = family_of(&line->signature),
                                  .mangled_start = mangled_start(&line->signature) };
}

/* Writes the pattern with the variables, such as "T,U=", replaced by the parts of a choice, such as "int,uint|". */
static void substitute(char *result, const char *pattern, const char *variables, const char *choice)
{
    size_t length = 0;
    for (const char *at = pattern; *at; at++) {
        const char *part = at;
        size_t part_length = 1;
        const char *candidate = choice;
        for (const char *variable = variables; *at == '$'; variable += 2) {
            size_t candidate_length = strcspn(candidate, ",|;");
            if (*variable == at[1]) {
                part = candidate;
                part_length = candidate_length;
                at++;
                break;
            }
            if (variable[1] != ',')
                break;
            candidate += candidate_length + 1;
        }
        if (length + part_length >= LONGEST_LINE)
            abort();
        for (size_t i = 0; i < part_length; i++)
            result[length++] = (char)(part != at && part[i] == '~' ? ',' : part[i]);
    }
    result[length] = '\0';
}

static void expand(const struct expansion *expansion, const char *pattern, const char *bindings)
{
    if (!*bindings) {
        add_line(expansion, pattern);
        return;
    }
    const char *end = strchr(bindings, ';');
    for (const char *choice = strchr(bindings, '=') + 1; choice <= end; choice += strcspn(choice, "|;") + 1) {
        char chosen[LONGEST_LINE] = "";
        substitute(chosen, pattern, bindings, choice);
        expand(expansion, chosen, end + 1);
    }
}

static void add_indexed(struct name_set *set, const char *name, size_t index)
{
    if (name)
        name_set_add(set, name, strlen(name), (cl_version)index);
}

size_t add_lines(struct line_list *lines, cl_device_id device, struct row_list rows)
{
    size_t first = lines->count;
    struct expansion expansion = { .lines = lines,
                                   .device = device,
                                   .c_version = device_newest_c_version(device),
                                   .claimed = scratch(claim_count * sizeof(const char *)) };
    for (size_t i = 0; i < claim_count; i++) {
        expansion.claimed[i] = claimed_as(device, &claims[i]);
        add_indexed(&expansion.names, claims[i].extension, i);
        add_indexed(&expansion.names, claims[i].feature, i);
    }
    add_indexed(&expansion.names, "SUB_GROUPS", (size_t)(sub_groups_claim(device) - claims));
    for (size_t i = 0; i < ARRAY_COUNT(language_words); i++)
        add_indexed(&expansion.words, language_words[i].word, i);
    for (size_t i = 0; i < ARRAY_COUNT(gaps); i++)
        expansion.has_gap[i] = gaps[i].is_in(device);

    for (size_t i = 0; i < rows.count; i++)
        expand(&expansion, rows.items[i].pattern, rows.items[i].bindings);
    name_set_free(&expansion.names);
    name_set_free(&expansion.words);
    return first;
}

static struct test_outcome judge_unready(MAYBE_UNUSED struct test_env env, const struct line *line)
{
    return line->result;
}

bool line_is_ready(struct line *line, struct test_outcome preparation)
{
    if (preparation.kind == OUTCOME_SUCCEEDED)
        return true;
    line->result = preparation;
    line->judge = judge_unready;
    line->probe.body = line->probe.image_parameter = NULL;
    return false;
}
