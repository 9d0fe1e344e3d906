"""Prints the tables of astc_tables.h as C, from the ASTC chapter of the Khronos Data Format
Specification."""

# (base, bits), from 2 levels to 256.
RANGES = sorted(
    [(1, bits) for bits in range(1, 9)]
    + [(3, bits) for bits in range(7)]
    + [(5, bits) for bits in range(6)],
    key=lambda pair: pair[0] << pair[1],
)
WEIGHT_RANGES = 12
FIRST_COLOR_RANGE = 4  # six levels
NO_RANGE = 255

# Unquantization by (base, bits): where a value's plain bits go (a is the lowest), and the step of
# its digit.
COLOR_RULES = {
    (3, 1): ("000000000", 204),
    (5, 1): ("000000000", 113),
    (3, 2): ("b000b0bb0", 93),
    (5, 2): ("b0000bb00", 54),
    (3, 3): ("cb000cbcb", 44),
    (5, 3): ("cb0000cbc", 26),
    (3, 4): ("dcb000dcb", 22),
    (5, 4): ("dcb0000dc", 13),
    (3, 5): ("edcb000ed", 11),
    (5, 5): ("edcb0000e", 6),
    (3, 6): ("fedcb000f", 5),
}
WEIGHT_RULES = {
    (3, 1): ("0000000", 50),
    (5, 1): ("0000000", 28),
    (3, 2): ("b000b0b", 23),
    (5, 2): ("b0000b0", 13),
    (3, 3): ("cb000cb", 11),
}


def field(value, high, low=None):
    low = high if low is None else low
    return value >> low & ((1 << (high - low + 1)) - 1)


def sequence_bits(count, base, bits):
    return count * bits + {1: 0, 3: (8 * count + 4) // 5, 5: (7 * count + 2) // 3}[base]


def trits(t):
    if field(t, 4, 2) == 7:
        c, upper = field(t, 7, 5) << 2 | field(t, 1, 0), [2, 2]
    elif field(t, 6, 5) == 3:
        c, upper = field(t, 4, 0), [field(t, 7), 2]
    else:
        c, upper = field(t, 4, 0), [field(t, 6, 5), field(t, 7)]
    if field(c, 1, 0) == 3:
        return [min(field(c, 3, 2), 2), field(c, 4), 2] + upper
    if field(c, 3, 2) == 3:
        return [field(c, 1, 0), 2, 2] + upper
    return [field(c, 1, 0), field(c, 3, 2), field(c, 4)] + upper


def quints(q):
    if field(q, 2, 1) == 3 and field(q, 6, 5) == 0:
        return [4, 4, 4 if field(q, 0) else field(q, 4, 3)]
    if field(q, 2, 1) == 3:
        c, last = field(q, 4, 3) << 3 | field(~q, 6, 5) << 1 | field(q, 0), 4
    else:
        c, last = field(q, 4, 0), field(q, 6, 5)
    if field(c, 2, 0) == 5:
        return [field(c, 4, 3), 4, last]
    return [field(c, 2, 0), field(c, 4, 3), last]


def unquantize(value, base, bits, width, rules):
    if base == 1:
        return int((format(value, f"0{bits}b") * width)[:width], 2)
    pattern, step = rules[base, bits]
    spread = "".join("0" if c == "0" else str(field(value, "abcdef".index(c))) for c in pattern)
    mirror = (2 << width) - 1 if value & 1 else 0
    scaled = ((value >> bits) * step + int(spread, 2)) ^ mirror
    return (mirror & 1 << (width - 1)) | scaled >> 2


def weight_values(base, bits):
    if bits == 0:
        return [64 * digit // (base - 1) for digit in range(base)]
    values = [unquantize(value, base, bits, 6, WEIGHT_RULES) for value in range(base << bits)]
    return [value + (value > 32) for value in values]


def color_values(base, bits):
    if (base, bits) in RANGES[:FIRST_COLOR_RANGE]:
        return [0]
    return [unquantize(value, base, bits, 8, COLOR_RULES) for value in range(base << bits)]


def color_range(count, room):
    usable = range(FIRST_COLOR_RANGE, len(RANGES))
    return max((r for r in usable if sequence_bits(count, *RANGES[r]) <= room), default=NO_RANGE)


def block_mode(mode):
    illegal = [0] * 5
    a, b = field(mode, 6, 5), field(mode, 8, 7)
    precise, planes = field(mode, 9), field(mode, 10) + 1
    if field(mode, 1, 0):
        levels = field(mode, 1, 0) << 1 | field(mode, 4)
        small = (b, a + 2) if b >= 2 else (a + 2, b + 6)
        grid = [(b + 4, a + 2), (b + 8, a + 2), (a + 2, b + 8), small][field(mode, 3, 2)]
    else:
        levels = field(mode, 3, 2) << 1 | field(mode, 4)
        if levels < 2 or (b == 3 and a >= 2):
            return illegal
        wide = (a + 6, field(mode, 10, 9) + 6)
        grid = [(12, a + 2), (a + 2, 12), wide, (10, 6) if a else (6, 10)][b]
        if b == 2:
            precise, planes = 0, 1
    weight_range = levels - 2 + 6 * precise
    count = grid[0] * grid[1] * planes
    bits = sequence_bits(count, *RANGES[weight_range])
    return [*grid, planes, weight_range, bits] if count <= 64 and 24 <= bits <= 96 else illegal


def table(declaration, rows):
    print(f"const {declaration} = {{")
    for row in rows:
        print(f"    {{{', '.join(map(str, row))}}},")
    print("};")


print('#include "raster/codecs/astc_tables.h"')
table("AstcRange astc_ranges[]", RANGES)
table("AstcBlockMode astc_block_modes[]", map(block_mode, range(2048)))
table("uint8_t astc_trits[][5]", map(trits, range(256)))
table("uint8_t astc_quints[][3]", map(quints, range(128)))
table("uint8_t astc_weight_values[][32]", (weight_values(*r) for r in RANGES[:WEIGHT_RANGES]))
table("uint8_t astc_color_values[][256]", (color_values(*r) for r in RANGES))
table(
    "uint8_t astc_color_ranges[][128]",
    ([color_range(2 * pairs, room) for room in range(128)] for pairs in range(10)),
)
