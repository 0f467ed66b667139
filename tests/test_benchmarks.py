from benchmarks.docs import write_table


def test_a_measured_table_replaces_the_one_with_its_header(tmp_path):
    page = tmp_path / "page.md"
    others = "\nText.\n\n| Job | Size |\n| --- | --- |\n| a | 9 |\n"
    page.write_text("# Page\n\n| Job | Time |\n| --- | --- |\n| a | 2 s |\n| b | 3 s |\n" + others)
    table = "| Job | Time |\n| --- | --- |\n| a\\1 | 1 s |\n"
    assert write_table(table, tmp_path)
    assert not write_table("| Job |\n| --- |\n| a |\n", tmp_path)
    assert page.read_text() == "# Page\n\n" + table + others
