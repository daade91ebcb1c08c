"""Telling whether an agent's file has changed."""

import hashlib
import re
from pathlib import Path

_CODE = (".py", ".r")


def fingerprint(path: Path) -> str:
    """Digest a file and, if it is code, the modules and data beside it that it names."""
    digest, files = hashlib.sha256(), [path]
    for file in files:
        content = file.read_bytes()
        digest.update(hashlib.sha256(content).digest())
        if file.suffix.lower() in _CODE:
            words = set(re.findall(r"[\w.-]+", content.decode(errors="replace")))
            words |= {f"{part}.py" for word in words for part in word.split(".")}
            beside = sorted(file.parent.iterdir())
            files += [
                one for one in beside if one.name in words and one.is_file() and one not in files
            ]
    return digest.hexdigest()
