#include "spec_testing.h"

#include "buffer.h"
#include "clconform/names.h"

static void device_names_give_their_targets(MAYBE_UNUSED void **state)
{
    static const char *const rows[][3] = {
        { "Mali-400 MP", "mali-400", "utgard" },
        { "Mali450", "mali-450", "utgard" },
        { "Mali-T628", "mali-t628", "midgard" },
        { "Mali-T860MP4", "mali-t860", "midgard" },
        { "Mali-T88x r2p0", "mali-t880", "midgard" },
        { "Mali-G71", "mali-g71", "bifrost" },
        { "Mali-G76 r0p0", "mali-g76", "bifrost" },
        { "ARM MALI G76 MP12", "mali-g76", "bifrost" },
        { "Mali(TM)-G52 r1 (Panfrost)", "mali-g52", "bifrost" },
        { "Mali-G710", "mali-g710", "valhall" },
        { "Mali-G78AE r0p1", "mali-g78ae", "valhall" },
        { "Mali-LODX r0p0", "mali-g610", "valhall" },
        { "Mali-G715-Immortalis MC11", "mali-g715", "valhall" },
        { "Immortalis-G720", "mali-g720", "5th-gen" },
        { "Mali-Immortalis-G925 MC12", "mali-g925", "5th-gen" },
        { "Mali-G1-Ultra MC12", "mali-g1-ultra", "5th-gen" },
        { "Mali G1-Premium", "mali-g1-premium", "5th-gen" },
        { "Mali-G1 Pro", "mali-g1-pro", "5th-gen" },
        { "Mali-G7", "unknown", "unknown" },
        { "Mali-G760", "unknown", "unknown" },
        { "Mali-", "unknown", "unknown" },
        { "Somali-G76", "unknown", "unknown" },
        { "GeForce G71", "unknown", "unknown" },
        { "", "unknown", "unknown" },
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        assert_string_equal(gpu_target(rows[i][0]), rows[i][1]);
        assert_string_equal(gpu_architecture(rows[i][1]), rows[i][2]);
    }
}

static void a_model_is_never_taken_for_another(MAYBE_UNUSED void **state)
{
    uint64_t seed = 6;
    unsigned known = 0;
    for (unsigned model = 0; model < 10000; model++) {
        char *tail = random_text(&seed, "rp0 (-\xff", 6);
        char *name = format_string("Mali-G%u %s", model, tail);
        char *own = format_string("mali-g%u", model);
        if (strcmp(gpu_target(name), "unknown") != 0) {
            assert_string_equal(gpu_target(name), own);
            known++;
        }
        free(own);
        free(name);
        free(tail);
    }
    assert_true(known >= 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(device_names_give_their_targets),
        cmocka_unit_test(a_model_is_never_taken_for_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
