"""Prepares a scratch copy for mutmut: `python -m tests.mutation FOLDER`. See docs/testing.md."""

import ast
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CONFIG = """
[tool.mutmut]
source_paths = ["rules"]
also_copy = ["bot", "cogs"]
pytest_add_cli_args_test_selection = {tests}
pytest_add_cli_args = ["-p", "no:cacheprovider", "-n0"]
"""
# Each mutant is forked from a process that has run the tests, and must not be handed its answers.
CLEAR_CACHES = """

def pytest_sessionstart():
    import sys

    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("rules") else ():
            getattr(value, "cache_clear", int)()
"""
PURE = [
    "tests/rules",
    "tests/history/test_notes.py::test_drawing",
    "tests/history/test_notes.py::test_a_note_stores_only_what_its_words_show",
]


class Undecorated(ast.NodeTransformer):
    """mutmut skips decorated functions, and many rules are properties. So `@a def f` becomes `def f` and `f = a(f)`."""

    def visit_FunctionDef(self, node):
        names = [ast.unparse(decorator) for decorator in node.decorator_list]
        if node.name == "__get_pydantic_core_schema__":
            # It runs while its class is being made, before mutmut is ready. A second decorator has it skipped.
            node.decorator_list.append(ast.parse("(lambda function: function)", mode="eval").body)
        if len(names) != 1 or names[0] in ("classmethod", "staticmethod"):
            return node
        node.decorator_list = []
        return [node, ast.parse(f"{node.name} = {names[0]}({node.name})").body[0]]


def prepare(folder):
    for name in ("rules", "bot", "cogs", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in (folder / "rules").rglob("*.py"):
        file.write_text(ast.unparse(Undecorated().visit(ast.parse(file.read_text("utf-8")))), "utf-8")
    with (folder / "tests" / "conftest.py").open("a", encoding="utf-8") as conftest:
        conftest.write(CLEAR_CACHES)
    (folder / "pyproject.toml").write_text(
        (ROOT / "pyproject.toml").read_text("utf-8") + CONFIG.format(tests=PURE), "utf-8"
    )


if __name__ == "__main__":
    prepare(Path(sys.argv[1]))
