import json
from typing import Any


def from_json(data: bytes) -> Any:
    return json.loads(data.decode("utf-8", "replace"))
