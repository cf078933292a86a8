"""Shared code lives in tests/support, so that any test file can be moved or deleted."""

import ast

from tests.support.helpers import ROOT


def imported_names(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_tests_share_only_their_support_folder():
    found = [
        (file.name, name)
        for file in (ROOT / "tests").rglob("*.py")
        for name in imported_names(file)
        if name.startswith(("benchmarks", "tests.")) and not name.startswith("tests.support.")
    ]
    assert found == []
