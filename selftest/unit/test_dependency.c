#include "spec_testing.h"

#include "buffer.h"
#include "clconform/names.h"

static bool is_yes(MAYBE_UNUSED const void *data, const char *name)
{
    return strcmp(name, "y") == 0;
}

static bool holds(const char *expression)
{
    return dependency_holds(expression, OPENCL_VERSION(2, 1), is_yes, NULL);
}

static void versions_mean_at_least(MAYBE_UNUSED void **state)
{
    assert_true(holds("CL_VERSION_1_2"));
    assert_true(holds("CL_VERSION_2_1"));
    assert_false(holds("CL_VERSION_2_2"));
    assert_false(holds("CL_VERSION_10_0"));
}

static void operators_apply_left_to_right(MAYBE_UNUSED void **state)
{
    assert_false(holds("y,y+n"));
    assert_true(holds("y,(y+n)"));
    assert_true(holds("n+n,y"));
    assert_true(holds(NULL));
    assert_true(holds(""));
}

static void a_malformed_expression_does_not_hold(MAYBE_UNUSED void **state)
{
    static const char *const expressions[] = {
        "y,", ",y", "y,,y", "(y", "y)", "y,()", "(y)y", "y(y)", "y,CL_VERSION_1", "y,CL_VERSION_1_x",
    };
    for (size_t i = 0; i < ARRAY_COUNT(expressions); i++) {
        if (holds(expressions[i]))
            fail_msg("\"%s\" holds", expressions[i]);
    }
    enum { DEPTH = 1000000 };
    char *deep = allocate(DEPTH + 1);
    memset(deep, '(', DEPTH);
    assert_false(holds(deep));
    free(deep);
}

/* Writes a random expression and gives its value. */
static bool write_expression(struct buffer *out, uint64_t *seed, unsigned depth)
{
    bool value = false;
    for (unsigned i = 0, count = 1 + random_below(seed, 3); i < count; i++) {
        bool is_and = i > 0 && random_below(seed, 2);
        bool operand = random_below(seed, 2);
        if (i > 0)
            buffer_add_char(out, is_and ? '+' : ',');
        if (depth > 0 && random_below(seed, 2)) {
            buffer_add_char(out, '(');
            operand = write_expression(out, seed, depth - 1);
            buffer_add_char(out, ')');
        } else {
            buffer_add_char(out, operand ? 'y' : 'n');
        }
        value = is_and ? value && operand : value || operand;
    }
    return value;
}

static void any_expression_has_the_value_it_was_built_with(MAYBE_UNUSED void **state)
{
    uint64_t seed = 5;
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        struct buffer expression = { 0 };
        bool value = write_expression(&expression, &seed, 4);
        assert_int_equal(holds(buffer_string(&expression)), value);
        buffer_free(&expression);

        char *noise = random_text(&seed, "n+,()", 12);
        assert_int_equal(holds(noise), *noise == '\0');
        free(noise);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_mean_at_least),
        cmocka_unit_test(operators_apply_left_to_right),
        cmocka_unit_test(a_malformed_expression_does_not_hold),
        cmocka_unit_test(any_expression_has_the_value_it_was_built_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
