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
        { "Mali-TNOX r0p0", "mali-g76", "bifrost" },
        { "Mali-TTIX", "mali-g720", "5th-gen" },
        { "Mali-G2-Ultra-NX MC16", "mali-g2-ultra", "unknown" },
        { "QUALCOMM Adreno(TM) 750", "adreno-750", "a7xx" },
        { "Qualcomm(R) Adreno(TM) X1-85 GPU", "adreno-x1-85", "a7xx" },
        { "Adreno (TM) X2-85", "adreno-x2-85", "a8xx" },
        { "zink Vulkan 1.4(Turnip Adreno (TM) 830 (MESA_TURNIP))", "adreno-830", "a8xx" },
        { "Adreno (TM) 642L", "adreno-642l", "a6xx" },
        { "Adreno623", "adreno-623", "a6xx" },
        { "FD643", "adreno-643", "a6xx" },
        { "FD702", "adreno-702", "a6xx" },
        { "FD740v3", "adreno-740", "a7xx" },
        { "QUALCOMM Adreno(TM)", "adreno", "unknown" },
        { "Adreno 7c+ Gen 3", "adreno", "unknown" },
        { "Adreno (TM) 400", "adreno", "unknown" },
        { "Mali-750", "unknown", "unknown" },
        { "FD6430", "unknown", "unknown" },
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
