#!/usr/bin/env python3
"""Writes random kernels, each with the same text as plain serial loops, for trials.c to compare. A kernel depends on
its seed alone. They must be built with -ffp-contract=off."""

import argparse
import re
import sys
from dataclasses import dataclass
from random import Random

from expressions import Type
from statements import helper, work

CLAUSES = ("value(mixture, given), fixed(int, width), view(uint64_t, 1, hashes), view(double, 1, reals), "
           "reduce({op}, uint64_t, total)")  # fmt: skip
OPERATORS = {"sum": ("0", "{0} += {1};"), "prod": ("1", "{0} *= {1} | 1;"), "bor": ("0", "{0} |= 1UL << {1} % 64;"),
             "band": ("~0UL", "{0} &= ~(1UL << {1} % 64);"), "min": ("~0UL", "if ({1} < {0}) {0} = {1};"),
             "max": ("0", "if ({1} > {0}) {0} = {1};")}  # fmt: skip
STORE = "GN_AT(hashes, n) += hash;\nGN_AT(reals, n) += rounded;"


@dataclass
class Kernel:
    macro: str
    indices: str
    policy: str
    loops: str  # that stand for the policy in serial C
    body: str
    items: int


def loop(index: str, begin: int, end: int) -> str:
    return f"for (gn_index {index} = {begin}; {index} < {end}; {index}++) "


def some_of(random: Random, *options: str) -> str:
    return "".join(f", .{option}" for option in (*options, "schedule = GN_DYNAMIC") if random.random() < 0.5)


def over_range(random: Random, compute: str, update: str) -> Kernel:
    begin, items = random.choice([0, -40, 2**32 - 9]), random.choice([1, 31, 257, 1000])
    body = f"const gn_index n = i - {begin};\n{compute}\n{STORE}\nif (hash % 5 == 0) return;\n{update.format('*total', 'hash')}"
    policy = f"gn_range({begin}, {begin + items}{some_of(random)})"
    return Kernel("RANGE", "i", policy, loop("i", begin, begin + items), body, items)


def over_scan(random: Random, compute: str, update: str) -> Kernel:
    items = random.choice([1, 33, 700, 2500])
    body = f"{compute}\nif (final) {{\n{STORE}\nGN_AT(hashes, n) ^= *total;\n}}\n{update.format('*total', 'hash')}"
    return Kernel("SCAN", "n, final", f"gn_range(0, {items})", loop("n", 0, items), body, items)


def over_box(random: Random, compute: str, update: str) -> Kernel:
    indices = "ijklmo"[: random.choice([2, 2, 3, 3, 4, 6])]
    begins = [random.randint(-5, 5) for _ in indices]
    ends = [begin + random.randint(1, round(2000 ** (1 / len(indices)))) for begin in begins]
    flat, items = "0", 1
    for index, begin, end in zip(indices, begins, ends):
        flat, items = f"({flat}) * {end - begin} + {index} - {begin}", items * (end - begin)
    tile = ", ".join(str(random.choice([0, 1, 3, 8])) for _ in indices)
    policy = f"gn_box({tuple(begins)}, {tuple(ends)}{some_of(random, 'order = GN_LAYOUT_LEFT', f'tile = {{{tile}}}')})"
    body = f"const gn_index n = {flat};\n{compute}\n{STORE}\n{update.format('*total', 'hash')}"
    return Kernel("BOX", f"({', '.join(indices)})", policy, "".join(map(loop, indices, begins, ends)), body, items)


def over_teams(random: Random, compute: str, update: str) -> Kernel:
    """Each form leaves a team's result in `shared`, which starts at a value that is no identity."""
    league, rows, columns = random.choice([1, 3, 9]), random.choice([1, 5, 18]), random.choice([1, 7, 35])
    op = random.choice(list(OPERATORS))
    inner, cells = OPERATORS[op][1], rows * columns
    item = f"const gn_index n = team.league_rank * {cells} + cell;\n{compute}\n"
    by_lane = f"const gn_index cell = row * {columns} + column;\n{item}{STORE}\n"
    form = random.choice([
        f"GN_TEAM_VECTOR_REDUCE(team, cell, 0, {cells}, {op}, shared) {{\n{item}{STORE}\n{inner.format('shared', 'hash')}\n}}",
        f"GN_TEAM_REDUCE(team, row, 0, {rows}, {op}, shared) {{\nuint64_t own = row;\n"
        f"GN_VECTOR_REDUCE(team, column, 0, {columns}, sum, own) {{\n{by_lane}own += hash;\n}}\n{inner.format('shared', 'own')}\n}}",
        f"GN_TEAM_FOR(team, row, 0, {rows}) {{\nGN_VECTOR_FOR(team, column, 0, {columns}) {{\n{by_lane}kept[cell] = hash;\n}}\n}}\n"
        f"gn_team_barrier(team);\nGN_TEAM_REDUCE(team, cell, 0, {cells}, sum, shared) {{\nshared += kept[{cells - 1} - cell] * cell;\n}}",
        f"GN_TEAM_SCAN(team, cell, 0, {cells}, final, {op}, shared) {{\n{item}"
        f"GN_ONCE_PER_THREAD(team) {{\nif (final) {{\n{STORE}\nGN_AT(hashes, n) ^= shared;\n}}\n}}\n{inner.format('shared', 'hash')}\n}}",
    ])  # fmt: skip
    body = (f"uint64_t *kept = gn_team_scratch(team, uint64_t, {cells});\nuint64_t shared = mix(3, team.league_rank);\n{form}\n"
            f"GN_ONCE_PER_TEAM(team) {{\n{update.format('*total', 'shared')}\n}}")  # fmt: skip
    options = some_of(random, f"team_size = {random.choice([1, 2, 3, 13, 33, 64])}",
                      f"vector_length = {random.choice(['2', '4', '32', 'GN_AUTO'])}")  # fmt: skip
    policy = f"gn_teams({league}, .scratch_bytes = {8 * cells}{options})"
    return Kernel("TEAM", "team", policy, loop("league_rank", 0, league), body, league * cells)


def without_granum(body: str) -> str:
    for pattern, plain in [
        (r"GN_\w+_(?:FOR|REDUCE|SCAN)\(team, (\w+), 0, (\d+)[^)]*\)", r"for (gn_index \1 = 0; \1 < \2; \1++)"),
        (r"GN_ONCE_\w+\(team\)|gn_team_barrier\(team\)|team\.", ""),
        (r"\*kept = gn_team_scratch\(team, uint64_t, (\d+)\)", r"kept[\1]"),
        (r"GN_AT\((\w+), n\)", r"\1[n]"),
        (r"if \(final\)", ""),
        (r"return;", "continue;"),
    ]:
        body = re.sub(pattern, plain, body)
    return body


def trial(seed: int) -> str:
    random = Random(seed)
    helpers: list[tuple[str, Type, list[Type]]] = []
    text = "".join(helper(random, f"help_{seed}_{n}", helpers) for n in range(random.randint(0, 2)))
    op = random.choice(list(OPERATORS))
    identity, update = OPERATORS[op]
    kernel = random.choice([over_range, over_scan, over_box, over_teams, over_teams])(random, work(random, helpers), update)
    return f"""
/* Seed {seed} */
{text}static GN_{kernel.macro}_KERNEL(kernel_{seed}, {kernel.indices}, {CLAUSES.format(op=op)}) {{
{kernel.body}
}}
static void serial_{seed}(mixture given, int width, uint64_t *hashes, double *reals, uint64_t *total) {{
*total = {identity};
{kernel.loops}{{
{without_granum(kernel.body)}
}}
}}
static gn_status launch_{seed}(mixture given, int width, outcome *found) {{
return kernel_{seed}({kernel.policy}, given, width, found->hashes, found->reals, &found->total);
}}
static const trial trial_{seed} = {{{seed}, {kernel.items}, launch_{seed}, serial_{seed}}};
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("output", nargs="?", type=argparse.FileType("w"), default=sys.stdout)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.count)
    trials = "".join(f"&trial_{seed}, " for seed in seeds)
    print('#include "harness.h"', *map(trial, seeds), sep="\n", file=given.output)
    print(f"const trial *const trials[] = {{{trials}NULL}};", file=given.output)


if __name__ == "__main__":
    main()
