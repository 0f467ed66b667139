"""Running the command inside the test's own process, which saves half a second of imports."""

import sys
from io import BytesIO, TextIOWrapper
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from termloom.cli.main import main


def run(*arguments, stdin=""):
    command = ["termloom", *map(str, arguments)]
    given, out, err = (
        TextIOWrapper(BytesIO(text.encode()), "utf-8", "backslashreplace", write_through=True)
        for text in (stdin, "", "")
    )
    with (
        patch.multiple(sys, argv=command, stdin=given, stdout=out, stderr=err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    printed = (stream.buffer.getvalue().decode() for stream in (out, err))
    return CompletedProcess(command, ended.value.code or 0, *printed)
