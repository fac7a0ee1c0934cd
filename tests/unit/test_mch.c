#include "tests/support/unit.h"

#include "base/files.h"
#include "jit/engines/superpmi/context_list.h"
#include "jit/engines/superpmi/mch_index.h"
#include "tests/support/stand_in.h"

static struct text text_of_string(const GString *string)
{
    return (struct text){string->str, string->len};
}

static bool append_record(const struct mch_record *record, void *data, GError **error G_GNUC_UNUSED)
{
    GString *copy = data;
    assert_int_equal(record->offset, copy->len);
    g_string_append_len(copy, record->bytes.data, (gssize)record->bytes.length);
    return true;
}

static void records_of_any_size_are_read_whole(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) collection = g_string_new(NULL);
    for (uint32_t id = 1; id <= 300; id++)
        stand_in_append_record(collection, id,
                               g_rand_int_range(random, 0, id % 50 ? 9000 : 900000));
    g_autofree char *path = g_build_filename(*state, "a.mch", NULL);
    assert_true(files_write(path, text_of_string(collection), NULL));

    g_autoptr(GString) copy = g_string_new(NULL);
    struct mch_index index;
    assert_true(mch_index_read(&index, path, append_record, copy, NULL));
    assert_int_equal(index.contexts, 300);
    assert_true(g_string_equal(copy, collection));
    mch_index_fini(&index);
}

UNIT_TEST(every_cut_is_a_shorter_collection_or_names_its_offset)
{
    enum {
        RECORD_BYTES = 20
    };
    g_autoptr(GString) collection = g_string_new(NULL);
    for (uint32_t id = 1; id <= 3; id++)
        stand_in_append_record(collection, id, 2);
    for (size_t length = 1; length <= collection->len; length++) {
        g_autofree char *cut = g_memdup2(collection->str, length);
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) records = mch_split((struct text){cut, length}, &error);
        g_autofree char *expected = g_strdup_printf("truncated at byte offset %zu:", length);
        if (length % RECORD_BYTES == 0)
            assert_int_equal(records->len, length / RECORD_BYTES);
        else
            assert_non_null(strstr(error->message, expected));
    }
}

UNIT_TEST(damage_to_any_framing_byte_is_found)
{
    g_autoptr(GString) collection = g_string_new(NULL);
    for (uint32_t id = 1; id <= 3; id++)
        stand_in_append_record(collection, id, 0);
    for (size_t at = 0; at < collection->len; at++) {
        size_t within = at % 18;
        bool is_content = within == 6 || (within >= 11 && within < 15);
        g_autofree char *damaged = g_memdup2(collection->str, collection->len);
        damaged[at] ^= 0x10;
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) records = mch_split((struct text){damaged, collection->len}, &error);
        assert_int_equal(records != NULL, is_content);
        assert_true(records || strstr(error->message, "byte offset"));
    }
}

UNIT_TEST(the_target_comes_from_the_name_or_the_folder)
{
    assert_string_equal(mch_named_target("/a/libraries.pmi.Linux.arm64.checked.mch")->name,
                        "linux-arm64");
    assert_string_equal(mch_named_target("/mch/0badf00d.windows.x86/mine.mch")->name,
                        "windows-x86");
    assert_null(mch_named_target("/linux/x64.mch"));
}

UNIT_TEST(context_lists_are_sorted_and_joined)
{
    struct context_list *list = context_list_parse("9,3-5, 7-7\r\n4-6,20", NULL);
    g_autofree char *text = context_list_format(list);
    assert_string_equal(text, "3-7,9,20");
    for (uint32_t number = 0; number < 25; number++)
        assert_int_equal(context_list_has(list, number),
                         (number >= 3 && number <= 7) || number == 9 || number == 20);
    context_list_free(list);

    const char *const wrong[] = {"", ",", "0", "5-3", "1-", "-1", "1-2-3", "x", "2147483648"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_null(context_list_parse(wrong[i], NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(records_of_any_size_are_read_whole, folder_setup,
                                        folder_teardown),
        cmocka_unit_test(every_cut_is_a_shorter_collection_or_names_its_offset),
        cmocka_unit_test(damage_to_any_framing_byte_is_found),
        cmocka_unit_test(the_target_comes_from_the_name_or_the_folder),
        cmocka_unit_test(context_lists_are_sorted_and_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
