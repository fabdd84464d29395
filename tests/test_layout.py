import ast
from collections import defaultdict
from pathlib import Path

import collex


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for path in Path(collex.__file__).parent.rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(path.name)
    assert len(homes) > 100
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
