/* Globs, escaping and the reading of numbers. */
#include "spec_testing.h"

#include "escape.h"
#include "matching.h"

#include <jansson.h>

/* Slow, and plainly right. */
static bool matches_by_recursion(const char *pattern, const char *string)
{
    if (*pattern == '*')
        return matches_by_recursion(pattern + 1, string) || (*string && matches_by_recursion(pattern, string + 1));
    if (!*pattern || !*string)
        return *pattern == *string;
    return (*pattern == '?' || *pattern == *string) && matches_by_recursion(pattern + 1, string + 1);
}

static void globs_agree_with_a_plain_matcher(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        char *pattern = random_text(&seed, "ab*?", 6);
        char *string = random_text(&seed, "ab", 8);
        assert_int_equal(glob_matches(pattern, string), matches_by_recursion(pattern, string));
        free(pattern);
        free(string);
    }
}

static void globs_have_sets(void **state)
{
    (void)state;
    assert_true(glob_matches("3.[0-2]*", "3.1+debian"));
    assert_false(glob_matches("3.[!0-2]*", "3.1+debian"));
    assert_true(glob_matches("a[[]b]", "a[b]"));
    assert_true(glob_matches("a[", "a["));
    assert_true(glob_matches("GPU [r0p1]", "GPU [r0p1]"));
    assert_false(glob_matches("mali*", "Mali"));
    assert_true(glob_matches_ignoring_case("[l-n]ali*", "MALI"));
}

static void assert_escaped(const char *text, size_t longest, enum escaping escaping, const char *expected)
{
    char *escaped = copy_escaped(text, longest, escaping);
    assert_string_equal(escaped, expected);
    free(escaped);
}

static void escaping_keeps_what_is_harmless(void **state)
{
    (void)state;
    assert_escaped("\xC3\xA9\n\xED\xA0\x80\xC0\x80", SIZE_MAX, ESCAPE_INVALID, "\xC3\xA9\n\\xed\\xa0\\x80\\xc0\\x80");
    assert_escaped("\xC3\xA9\n\xC2\x9B", SIZE_MAX, ESCAPE_CONTROLS, "\xC3\xA9\\x0a\\xc2\\x9b");
    assert_escaped("\xC3\xA9 !", SIZE_MAX, ESCAPE_WORD, "\\xc3\\xa9\\x20!");
    assert_escaped("a\xC3\xA9", 2, ESCAPE_INVALID, "a...");
}

static void escaped_text_is_utf8_to_jansson(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        char *text = random_text(&seed, "a\x1B\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xE0\xED\xEF\xF0\xF4\xF5", 8);
        char *escaped = copy_escaped(text, SIZE_MAX, ESCAPE_INVALID);
        json_t *original = json_string(text);
        json_t *valid = json_string(escaped);
        assert_non_null(valid);
        assert_int_equal(original != NULL, strings_equal(text, escaped));
        json_decref(original);
        json_decref(valid);
        free(escaped);
        free(text);
    }
}

static void assert_printed(FILE *stream, const char *expected)
{
    char printed[256] = "";
    size_t size = (size_t)ftell(stream);
    rewind(stream);
    assert_int_equal(fread(printed, 1, size, stream), size);
    assert_string_equal(printed, expected);
    rewind(stream);
}

static void any_format_is_printed_and_only_its_arguments_are_escaped(void **state)
{
    (void)state;
    const char *path = "printed.tmp"; /* tmpfile() needs an administrator on Windows */
    FILE *stream = fopen(path, "w+b");
    assert_non_null(stream);
    print_safely(stream, "%u %#06x %lld %5.1f%% %.*s %c\n", 7U, 255U, -5LL, 2.5, 2, "abc", '\n');
    assert_printed(stream, "7 0x00ff -5   2.5% ab \\x0a\n");
    print_safely(stream, "\t%s\n%s_\n", "\t\033[0m_\n", "\xC3");
    assert_printed(stream, "\t\\x09\\x1b[0m_\\x0a\n\\xc3_\n");
    print_markup(stream, "<a title=\"%s\">%s&rarr;%c</a>\n", "\"'\n", "<_>&", '<');
    assert_printed(stream, "<a title=\"&quot;&#39;&#10;\">&lt;_&gt;&amp;&rarr;&lt;</a>\n");
    /* Two arguments that are harmless alone make U+009B, which starts a command to a terminal. */
    print_safely(stream, "%s%s%s", "", "\xC2", "\x9B");
    assert_printed(stream, "\\xc2\\x9b");
    fclose(stream);
    remove(path);
}

static void decimals_are_whole_and_bounded(void **state)
{
    (void)state;
    uint64_t value;
    assert_true(parse_decimal("18446744073709551615", UINT64_MAX, &value));
    assert_int_equal(value, UINT64_MAX);
    assert_false(parse_decimal("18446744073709551616", UINT64_MAX, &value));
    assert_false(parse_decimal("7", 6, &value));
    assert_false(parse_decimal("", 6, &value));
    assert_false(parse_decimal("-1", 6, &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_agree_with_a_plain_matcher),
        cmocka_unit_test(globs_have_sets),
        cmocka_unit_test(escaping_keeps_what_is_harmless),
        cmocka_unit_test(escaped_text_is_utf8_to_jansson),
        cmocka_unit_test(any_format_is_printed_and_only_its_arguments_are_escaped),
        cmocka_unit_test(decimals_are_whole_and_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
