"""Random C expressions that have one exact value on every machine. Each knows its type and a bound on its size, and is
made smaller before an operation could overflow."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool = True
    is_real: bool = False

    @property
    def limit(self) -> int:
        return 10**15 if self.is_real else 2 ** (self.bits - self.is_signed)


INT, UNSIGNED = Type("int", 32), Type("unsigned", 32, False)
LONG, UNSIGNED_LONG = Type("long", 64), Type("uint64_t", 64, False)
FLOAT, DOUBLE = Type("float", 32, is_real=True), Type("double", 64, is_real=True)
BOOL = Type("bool", 1, False)
INTEGERS = [BOOL, Type("char", 8), Type("int8_t", 8), Type("unsigned char", 8, False), Type("short", 16),
            Type("uint16_t", 16, False), INT, UNSIGNED, LONG, UNSIGNED_LONG, Type("long long", 64),
            Type("unsigned long long", 64, False), Type("enum colour", 32, False), Type("enum slope", 32)]  # fmt: skip
TYPES = INTEGERS + [FLOAT, DOUBLE] * 3


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    bound: int

    def __str__(self) -> str:
        return self.text


def any_of(text: str, of: Type) -> Value:
    return Value(text, of, of.limit)


LITERALS = [
    *(Value(text, INT, 300) for text in ["0", "1", "(-7)", "255", "017", "'a'", r"'\n'", r"'\xf0'", "GREEN", "DOWN", "true"]),
    *(any_of(text, UNSIGNED) for text in ["3U", "0x80000000", "UINT_MAX"]),
    *(any_of(text, LONG) for text in ["2147483648", "(-5L)", "INT64_MIN", "0x7fffffffffffffffLL"]),
    *(any_of(text, UNSIGNED_LONG) for text in ["sizeof 'a'", "0xfedcba9876543210", "offsetof(mixture, last)"]),
    *(Value(text, FLOAT, 2**25) for text in ["0.1F", "(-2.5F)", "16777217.F", "FLT_EPSILON", "FLT_MIN"]),
    *(Value(text, DOUBLE, 1000) for text in ["0.1", "1e3", "0x1.8p-3", "M_PI", "(-0.0)"]),
    any_of("INT_MIN", INT),
]


def promoted(of: Type) -> Type:
    return INT if of.bits < 32 else of


def common(a: Type, b: Type) -> Type:
    return max(promoted(a), promoted(b), key=lambda of: (of.is_real, of.bits, not of.is_signed))


def sized(text: str, of: Type, bound: int) -> Value:
    """A negative number becomes a large one in an unsigned type."""
    return Value(text, of, bound if of.is_signed else of.limit)


def small(value: Value) -> Value:
    if value.bound <= 100:
        return value
    if value.type.is_real:
        return Value(f"fmod{'f' * (value.type == FLOAT)}({value}, 97.5F)", value.type, 100)
    return Value(f"({value} % 100)", promoted(value.type), 100)


def fit_for(value: Value, target: Type) -> Value:
    """What may be converted to the type."""
    if target.is_real:
        return value if value.bound <= target.limit else small(value)
    if not value.type.is_real or target == BOOL:
        return value
    value = value if value.bound < target.limit // 2 else small(value)
    return value if target.is_signed else Value(f"fabs({value})", DOUBLE, value.bound)


class Expressions:
    def __init__(self, random: Random, names: list[Value], helpers: list[tuple[str, Type, list[Type]]]) -> None:
        self.random, self.names, self.helpers = random, names, helpers

    def any(self, depth: int = 3) -> Value:
        if depth == 0 or self.random.random() < 0.1:
            return self.random.choice(self.names if self.random.random() < 0.75 else LITERALS)
        forms = [self.arithmetic] * 4 + [self.quotient, self.bitwise, self.shift, self.truth, self.prefix, self.choice,
                                         self.cast, self.math, self.math, self.call, self.about_type, self.aggregate]  # fmt: skip
        return self.random.choice(forms)(depth - 1)

    def of(self, target: Type, depth: int = 2) -> Value:
        return fit_for(self.any(depth), target)

    def integer(self, depth: int) -> Value:
        value = self.any(depth)
        return Value(f"((int){small(value)})", INT, 100) if value.type.is_real else value

    def arithmetic(self, depth: int) -> Value:
        a, b, operator = self.any(depth), self.any(depth), self.random.choice("+-*")
        result = common(a.type, b.type)
        bound = a.bound * b.bound if operator == "*" else a.bound + b.bound
        if result.is_signed and bound >= result.limit:
            a, b, bound = small(a), small(b), 10**4
        return sized(f"({a} {operator} {b})", result, bound)

    def quotient(self, depth: int) -> Value:
        a, b = self.any(depth), self.integer(depth)
        operator = "/" if a.type.is_real else self.random.choice("/%")
        divisor = f"(({b} & 15) {self.random.choice(['+ 1', '- 17'])})"
        return sized(f"({a} {operator} {divisor})", common(a.type, b.type), a.bound)

    def bitwise(self, depth: int) -> Value:
        a, b = self.integer(depth), self.integer(depth)
        return any_of(f"({a} {self.random.choice('&|^')} {b})", common(a.type, b.type))

    def shift(self, depth: int) -> Value:
        a, b = self.integer(depth), self.integer(depth)
        if self.random.random() < 0.5:
            return any_of(f"({a} >> ({b} & 31))", promoted(a.type))
        return sized(f"(({a} & 255) << ({b} & 15))", promoted(a.type), 2**23)

    def truth(self, depth: int) -> Value:
        operator = self.random.choice(["<", "<=", ">", ">=", "==", "!=", "&&", "||"])
        return Value(f"({self.any(depth)} {operator} {self.any(depth)})", INT, 1)

    def prefix(self, depth: int) -> Value:
        a = self.any(depth)
        operator = self.random.choice("-+!" if a.type.is_real else "-+!~")
        if operator == "!":
            return Value(f"(!{a})", INT, 1)
        result = promoted(a.type)
        a = small(a) if result.is_signed and a.bound >= result.limit else a
        return sized(f"({operator}{a})", result, a.bound + 1)

    def choice(self, depth: int) -> Value:
        condition, a, b = self.any(depth), self.any(depth), self.any(depth)
        if self.random.random() < 0.2:
            return sized(f"({condition}, +{a})", promoted(a.type), a.bound)
        return sized(f"({condition} ? {a} : {b})", common(a.type, b.type), max(a.bound, b.bound))

    def cast(self, depth: int) -> Value:
        target = self.random.choice(TYPES)
        form = self.random.choice(["(({0}){1})", "(({0}){{{1}}})"])
        return any_of(form.format(target.name, self.of(target, depth)), target)

    def math(self, depth: int) -> Value:
        """Only functions that are correctly rounded. Adding zero hides the sign of a zero that C leaves open."""
        a, b = small(self.any(depth)), small(self.any(depth))
        result = self.random.choice([FLOAT, DOUBLE])
        f = "f" * (result == FLOAT)
        real = [f"{name}{f}({a})" for name in ["floor", "ceil", "trunc", "round", "rint", "nearbyint", "fabs"]]
        real += [f"({name}{f}({a}, {b}) + 0)" for name in ["fmin", "fmax", "fdim", "copysign", "nextafter"]]
        real += [f"sqrt{f}(fabs{f}({a}))", f"fma{f}({a}, {b}, 0.1)", f"ldexp{f}({a}, 3)", f"remainder{f}({a}, 2.7)",
                 f"(cimag{f}(conj(((short){a} + 2.0 * I) * ((short){b} - 3 * I))) + 0)"]  # fmt: skip
        whole = [(f"abs({a})", INT), (f"labs({a})", LONG), (f"lround{f}({a})", LONG), (f"ilogb(fabs({a}) + 1)", INT),
                 (f"(!isnormal({a} * 1.F))", INT), (f"isless({a} * 1.F, {b})", INT)]  # fmt: skip
        text, result = self.random.choice([(text, result) for text in real] + whole)
        return Value(text, result, 20000)

    def call(self, depth: int) -> Value:
        if not self.helpers:
            return self.cast(depth)
        name, result, parameters = self.random.choice(self.helpers)
        return any_of(f"{name}({', '.join(str(self.of(of, depth)) for of in parameters)})", result)

    def about_type(self, depth: int) -> Value:
        a = self.random.choice([self.arithmetic, self.truth, self.prefix, self.choice, self.cast, self.shift])(depth)
        forms = [f"sizeof {a}", f"(uint64_t)TYPE_NUMBER({a})", f"(uint64_t)((__typeof__({a}))-1 < 0)"]
        return Value(self.random.choice(forms), UNSIGNED_LONG, 16)

    def aggregate(self, depth: int) -> Value:
        if self.random.random() < 0.3:
            return any_of(f"table[{self.integer(depth)} & 7]", Type("short", 16))
        return any_of(f"weigh((mixture){self.mixture(depth)})", UNSIGNED_LONG)

    def mixture(self, depth: int) -> str:
        members = self.random.sample(MEMBERS, self.random.randint(1, 4))
        return "{" + ", ".join(f".{name} = {self.of(of, depth)}" for name, of in members) + "}"


# Those of `mixture` in harness.h.
MEMBERS = [("first", Type("int8_t", 8)), ("low", Type("unsigned", 7, False)), ("tilt", Type("int", 8)),
           ("flag", BOOL), ("pair[0]", FLOAT), ("pair[1]", FLOAT), ("inner.hue", UNSIGNED), ("word", UNSIGNED),
           ("last", LONG)]  # fmt: skip
