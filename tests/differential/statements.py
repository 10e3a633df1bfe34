"""Random C statements, which mix all that they compute into `hash`."""

from random import Random

from expressions import FLOAT, INT, MEMBERS, TYPES, UNSIGNED_LONG, Expressions, Type, Value, any_of, promoted, small

# Plain names in C, which mean something to a GPU's compiler.
NAMES = ["new", "class", "this", "min", "max", "rsqrt", "template", "threadIdx", "warpSize", "float2", "operator",
         "namespace", "dim3", "not", "delete", "private"]  # fmt: skip


class Statements(Expressions):
    def __init__(self, random: Random, names: list[Value], helpers: list[tuple[str, Type, list[Type]]]) -> None:
        super().__init__(random, names, helpers)
        self.variables: list[Value] = []
        self.unused_names = random.sample(NAMES, len(NAMES))

    def fresh_name(self) -> str:
        return self.unused_names.pop() if self.unused_names else f"v{self.random.randrange(10**9)}"

    def add_variable(self, variable: Value) -> None:
        self.names.append(variable)
        self.variables.append(variable)

    def block(self, count: int, depth: int) -> str:
        names, variables = len(self.names), len(self.variables)
        forms = [self.declaration, self.declaration, self.assignment, self.assignment, self.mix, self.record, self.array]
        forms += [self.branch, self.loop, self.switch] * (depth > 0)
        lines = [self.random.choice(forms)(depth - 1) for _ in range(count)]
        lines += [mixed(variable) for variable in self.variables[variables:]]
        del self.names[names:], self.variables[variables:]
        return "{\n" + "\n".join(lines) + "\n}"

    def mix(self, _depth: int) -> str:
        return mixed(self.any())

    def declaration(self, _depth: int) -> str:
        name, of = self.fresh_name(), self.random.choice(TYPES)
        spelling, value = of.name, self.of(of)
        if self.random.random() < 0.3:
            value = self.random.choice([self.arithmetic, self.truth, self.choice, self.prefix])(1)
            of, spelling = value.type, self.random.choice([f"__typeof__({value})", "__auto_type"])
            value = small(value) if of.is_real else value
        self.add_variable(any_of(name, of))
        return f"{spelling} {name} = {value};"

    def assignment(self, depth: int) -> str:
        if not self.variables:
            return self.declaration(depth)
        target = self.random.choice(self.variables)
        if self.random.random() < 0.5:
            return f"{target} = {self.of(target.type)};"
        if target.type.is_real:
            return f"{target} = {small(target)}; {target} {self.random.choice('+-*')}= {small(self.any(2))};"
        may_overflow = promoted(target.type).is_signed and target.type.bits >= 32
        return f"{target} {self.random.choice('&|^' if may_overflow else '+-*^')}= {small(self.integer(2))};"

    def record(self, _depth: int) -> str:
        name = self.fresh_name()
        text = f"mixture {name} = {self.mixture(1)};"
        for member, of in self.random.sample(MEMBERS, 3):
            self.add_variable(any_of(f"{name}.{member}", of))
        return text

    def array(self, _depth: int) -> str:
        name, pointer, of = self.fresh_name(), self.fresh_name(), self.random.choice(TYPES)
        rows = self.random.choice(["{{{0}, {1}}}, {{{2}}}", "{0}, {1}, {2}", "[1][1] = {0}, [0] = {{{1}, {2}}}"])
        text = f"{of.name} {name}[2][2] = {{{rows.format(*(self.of(of, 1) for _ in range(3)))}}};\n"
        text += f"{of.name} *{pointer} = (void *){name}[{self.integer(1)} & 1];"
        self.add_variable(any_of(f"{pointer}[1]", of))
        self.add_variable(any_of(f"{name}[1][0]", of))
        return text

    def branch(self, depth: int) -> str:
        return f"if ({self.any(2)}) {self.block(2, depth)} else {self.block(1, depth)}"

    def loop(self, depth: int) -> str:
        counter, count = self.fresh_name(), f"({self.integer(1)} & 3)"
        self.names.append(Value(counter, INT, 5))
        body = f"{{ if ({self.truth(1)}) {self.random.choice(['break', 'continue'])};\n{self.block(2, depth)} }}"
        self.names.pop()
        return self.random.choice([
            f"for (int {counter} = 0; {counter} < {count}; {counter}++) {body}",
            f"{{ int {counter} = {count}; while ({counter}--) {body} }}",
            f"{{ int {counter} = 0; do {body} while (++{counter} < width); }}",
        ])  # fmt: skip

    def switch(self, depth: int) -> str:
        labels = self.random.sample(["case RED", "case GREEN", "case 'b' - '_'", "case sizeof(short)", "default"], 3)
        cases = "\n".join(f"{label}: {self.block(1, depth)} {self.random.choice(['', 'break;'])}" for label in labels)
        return f"switch ({self.integer(1)} & 3) {{\n{cases}\n}}"

    def rounded_math(self) -> str:
        """A double's function of a float must not be the float's."""
        a = small(self.any(1))
        name = self.random.choice("sin cos atan tanh erf cbrt asinh".split())
        forms = [f"{name}({a})", f"exp({a} / 50.F)", f"log1p(fabs({a}))", f"pow({a} / 50.F, 3)", f"atan2({a}, 0.3F)"]
        return self.random.choice(forms)


def mixed(value: Value) -> str:
    return f"hash = {'mix_real' if value.type.is_real else 'mix'}(hash, {value});"


def helper(random: Random, name: str, helpers: list[tuple[str, Type, list[Type]]]) -> str:
    """Defines a function, and adds it to the helpers."""
    result, parameters = random.choice(TYPES), random.choices(TYPES, k=random.randint(1, 3))
    names = [any_of(f"p{n}", of) for n, of in enumerate(parameters)]
    writer = Statements(random, names + [any_of("hash", UNSIGNED_LONG)], helpers)
    head = f"static {result.name} {name}({', '.join(f'{p.type.name} {p}' for p in names)})"
    text = f"{head} {{\nuint64_t hash = 1;\nconst int width = 2;\n{writer.block(2, 1)}\nreturn {writer.of(result)};\n}}\n"
    helpers.append((name, result, parameters))
    return text


def work(random: Random, helpers: list[tuple[str, Type, list[Type]]]) -> str:
    """Computes `hash` and `rounded` from the index `n` and the kernel's `given` and `width`."""
    inputs = random.choices(TYPES, k=4)
    names = [any_of(f"x{k}", of) for k, of in enumerate(inputs)] + [Value("width", INT, 4), Value("given.pair[1]", FLOAT, 9)]
    names += [any_of(f"given.{member}", of) for member, of in MEMBERS[:4]]
    writer = Statements(random, names, helpers)
    lines = ["uint64_t hash = mix(1, n);"]
    for k, of in enumerate(inputs):
        lines.append(f"const {of.name} x{k} = {'(int16_t)mix(hash, %d) / 7.0' % k if of.is_real else f'mix(hash, {k}) >> n % 4 * 20'};")
    lines += [writer.block(random.randint(3, 6), 2), f"const double rounded = {writer.rounded_math()};"]
    return "\n".join(lines)
