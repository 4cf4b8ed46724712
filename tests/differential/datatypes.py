"""OpenCL C's scalar types, and its rules for converting integers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    code: str  # as tests/hosts/launch spells it

    @property
    def bits(self):
        return int(self.code[1:])

    @property
    def is_float(self):
        return self.code[0] == "f"

    @property
    def is_signed(self):
        return self.code[0] == "i"

    @property
    def least(self):
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def greatest(self):
        return self.least + (1 << self.bits) - 1

    def wrap(self, value):
        least = self.least
        return (value - least) % (1 << self.bits) + least

    def saturate(self, value):
        return max(self.least, min(value, self.greatest))

    def promoted(self):
        return self if self.bits >= 32 else INT

    def unsigned(self):
        return next(type_ for type_ in INTEGERS if type_.code == f"u{self.bits}")


CHAR, UCHAR = Scalar("char", "i8"), Scalar("uchar", "u8")
SHORT, USHORT = Scalar("short", "i16"), Scalar("ushort", "u16")
INT, UINT = Scalar("int", "i32"), Scalar("uint", "u32")
LONG, ULONG = Scalar("long", "i64"), Scalar("ulong", "u64")
FLOAT, DOUBLE = Scalar("float", "f32"), Scalar("double", "f64")
HALF = Scalar("half", "u16")  # only ever storage
INTEGERS = (CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG)


def common(left, right):
    """The type that the usual arithmetic conversions give two integers."""
    return max(left.promoted(), right.promoted(), key=lambda t: (t.bits, not t.is_signed))
