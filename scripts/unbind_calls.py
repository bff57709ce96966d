"""Makes an x86-64 object call some of its own functions by name, so that a program can stand in.

Usage: python3 scripts/unbind_calls.py OBJECT PATTERN

GCC binds such calls and vtable entries to the function's section, where DriverHooks.cpp would not
hear them. PATTERN is searched for in the functions' mangled names.
"""

import re
import struct
import sys
from pathlib import Path

SECTION, SYMBOL, RELOCATION = (struct.Struct(form) for form in ("<IIQQQQIIQQ", "<IBBHQQ", "<QIIq"))
SYMBOL_TABLE, RELOCATIONS = 2, 4
OF_SECTION, GLOBAL_FUNCTION = 0x03, 0x12
ABSOLUTE, RELATIVE, CALL = 1, 2, 4
# By the kind and the addend that mean the start of a section.
NEW_KINDS = {(ABSOLUTE, 0): ABSOLUTE, (RELATIVE, -4): CALL}


def unbind(data: bytearray, pattern: str) -> int:
    start, count = struct.unpack_from("<40xQ12xH", data)
    sections = list(SECTION.iter_unpack(data[start : start + count * SECTION.size]))
    ((offset, size, link),) = [each[4:7] for each in sections if each[1] == SYMBOL_TABLE]
    symbols = list(SYMBOL.iter_unpack(data[offset : offset + size]))
    functions = {}
    for index, (name, kind, _, section, value, _) in enumerate(symbols):
        first = sections[link][4] + name
        text = data[first : data.index(0, first)].decode()
        if kind == GLOBAL_FUNCTION and value == 0 and re.search(pattern, text):
            functions[section] = index

    changed = 0
    for offset, size in (each[4:6] for each in sections if each[1] == RELOCATIONS):
        for place in range(offset, offset + size, RELOCATION.size):
            target, kind, symbol, addend = RELOCATION.unpack_from(data, place)
            _, symbol_kind, _, section, _, _ = symbols[symbol]
            if symbol_kind == OF_SECTION and section in functions and (kind, addend) in NEW_KINDS:
                new_kind = NEW_KINDS[kind, addend]
                RELOCATION.pack_into(data, place, target, new_kind, functions[section], addend)
                changed += 1
    return changed


if __name__ == "__main__":
    file = Path(sys.argv[1])
    content = bytearray(file.read_bytes())
    if unbind(content, sys.argv[2]) == 0:
        sys.exit(f"{file} has no bound call of {sys.argv[2]}")
    file.write_bytes(content)
