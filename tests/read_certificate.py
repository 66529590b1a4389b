#!/usr/bin/env python3
"""Decode a certificate by docs/certificate-format.md, and print it as JSON with its digest.

It checks the format, not the evidence. It needs the `zstd` program.
"""

import json
import struct
import subprocess
import sys
from hashlib import sha256


def require(condition, what):
    if not condition:
        sys.exit(f"rejected: expected {what}")


class Reader:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, length):
        require(self.at + length <= len(self.data), "more bytes")
        self.at += length
        return self.data[self.at - length : self.at]

    def fixed(self, width):
        return int.from_bytes(self.take(width), "little")

    def finish(self):
        require(self.at == len(self.data), "no byte left over")


def unpack(data):
    """The digest, and the kind and the content of each section."""
    file = Reader(data)
    headers = [b"\x89TLACERT" + struct.pack("<II", version, version) for version in (1, 2)]
    require(file.take(16) in headers, "the magic and a known version")
    entries = list(struct.iter_unpack("<IQ32sQ32s", file.take(84 * file.fixed(4))))
    require(sha256(data[: file.at]).digest() == file.take(32), "the hash of the table")
    digest, sections = sha256(data[:20]), []
    for kind, length, content_hash, stored_length, stored_hash in entries:
        stored = file.take(stored_length)
        require(sha256(stored).digest() == stored_hash, "the hash of the stored bytes")
        content = subprocess.run(["zstd", "-dc"], input=stored, capture_output=True, check=True).stdout
        require((len(content), sha256(content).digest()) == (length, content_hash), "the content")
        digest.update(struct.pack("<I", kind) + content_hash)
        sections.append((kind, content))
    file.finish()
    return "sha256:" + digest.hexdigest(), sections


# A type is a function from a Reader to a value.


def number(reader):
    first = reader.fixed(1)
    if first < 251:
        return first
    require(first < 254, "a number")
    width, least = {251: (2, 251), 252: (4, 1 << 16), 253: (8, 1 << 32)}[first]
    value = reader.fixed(width)
    require(value >= least, "the shortest form of a number")
    return value


def u32(reader):
    value = number(reader)
    require(value < 1 << 32, "32 bits")
    return value


def signed(zigzag):
    return -(zigzag + 1) // 2 if zigzag % 2 else zigzag // 2


def i64(reader):
    return signed(number(reader))


def boolean(reader):
    value = reader.fixed(1)
    require(value < 2, "0 or 1")
    return value == 1


def text(reader):
    return reader.take(number(reader)).decode()


def decimal(reader):
    digits = text(reader)
    require(str(int(digits)) == digits, "a decimal in its shortest form")
    return int(digits)


def optional(item):
    return lambda reader: item(reader) if boolean(reader) else None


def many(item):
    return lambda reader: [item(reader) for _ in range(number(reader))]


def fields(**types):
    return lambda reader: {name: field(reader) for name, field in types.items()}


def pair(first, second):
    return lambda reader: [first(reader), second(reader)]


def variants(names, **payloads):
    names = names.split()

    def read(reader):
        position = u32(reader)
        require(position < len(names), f"one of {names}")
        name = names[position]
        return {name: payloads[name](reader)} if name in payloads else name

    return read


SOURCE = fields(name=text, text=text)
LEVEL = variants("Constant State Action Temporal")
OP = variants(
    """True False Bound Lambda Name Fresh Numeral String
    Not And Or Implies Equivalent Equal If Case Forall Exists Choose Schema
    In Subseteq Cup Cap SetMinus PowerSet BigUnion Enumeration Filter Image
    Product FunctionSet RecordSet Strings
    Function Application Domain IsFunction Except Tuple Record
    Int Nat Interval Add Subtract Negate Multiply Divide Modulo Power LessEqual Less
    Seq Len Concat Append Head Tail SubSeq SelectSeq
    Prime Enabled Always Compose WhilePlus Hide Now
    IsFinite Cardinality Real Quotient Character Ends""",
    Bound=fields(index=u32, level=LEVEL),
    Name=fields(index=u32, primed=boolean),
    Ends=fields(index=u32, primed=boolean),
    Character=u32,
    Fresh=u32,
    Numeral=u32,
    String=u32,
    Schema=fields(arity=u32, level=LEVEL),
)
AXIOM = variants(
    """Expansion Connective Boolean Conditional Instance Witness BinderCongruence
    Now Always Barcan Enabled EnabledMonotone
    Member Subset SetExtensionality
    Domain Application FunctionExtensionality Components
    Sequence Length
    Integer Less Trichotomy Sign Division Power NaturalInduction Composition
    EnabledStep PrimedEnabled BuiltIn Counting CountingSubset Selection Characters PowerOfZero
    Real RealFarkas Recursion RecursiveFunction"""
)
RULE = variants(
    "Hypothesis NegatedGoal Axiom Equality Farkas Resolution Next Induction",
    Hypothesis=u32,
    Axiom=pair(AXIOM, many(u32)),
    Equality=many(fields(left=u32, right=u32, given=boolean)),
    Farkas=pair(many(pair(u32, decimal)), many(u32)),
    Resolution=many(u32),
    Next=u32,
    Induction=fields(invariant=u32, formula=u32, preserved=u32, implied=u32),
)
NEW_TERM = variants("Node Numeral", Node=pair(OP, many(u32)), Numeral=decimal)
DERIVATION = fields(terms=many(NEW_TERM), rules=many(RULE))

WORDED = "Constant Override Constraint ActionConstraint Symmetry View"
PREMISE = variants(WORDED + " DeadlockAllowed", **dict.fromkeys(WORDED.split(), text))
NUMBERED = "Assumption Invariant InitialProperty StepProperty LivenessProperty"
VIOLATION = variants(
    NUMBERED + " Deadlock Postcondition Possible",
    **dict.fromkeys(NUMBERED.split() + ["Postcondition", "Possible"], u32),
)
FINDING = variants("Holds Violated Inconclusive", Violated=many(VIOLATION))
MATRIX = fields(width=u32, count=number)
SHAPE = variants("Set Function", Set=fields(size=u32), Function=fields(domain=u32))
GROUP = fields(shape=SHAPE, rows=MATRIX)
VALUES = fields(integers=many(i64), strings=many(text), model_values=many(u32), groups=many(GROUP))
RANKS = fields(levels=u32, rows=MATRIX)
STATES = fields(columns=many(u32), rows=MATRIX, depths=optional(MATRIX), ranks=many(RANKS))
TRACE = fields(states=many(many(u32)), back_to=optional(u32))
QUERY = fields(formula=text, role=variants("Witness Deadlock Property"))
FLAW = variants("Initial Step Implied")

KINDS = {
    1: ("module", SOURCE),
    2: ("config", SOURCE),
    16: ("proof-claim", fields(line=optional(u32))),
    17: ("derivations", many(optional(DERIVATION))),
    32: ("model-claim", fields(premises=many(PREMISE), finding=FINDING)),
    33: ("evidence", fields(values=VALUES, states=optional(STATES), traces=many(TRACE))),
    35: ("origin", fields(question=text, queries=many(QUERY))),
    36: ("original", SOURCE),
    37: ("inputs", fields(environment=optional(many(pair(text, text))), files=many(pair(text, optional(text))))),
    48: ("induction-claim", fields(invariants=many(text), implied=many(text), flaw=optional(FLAW))),
}
NOTES = 18
CHUNKS = 34
CHUNK_ROWS = 16384


def leb128(reader):
    value = shift = 0
    while True:
        byte = reader.fixed(1)
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value


def fill(matrix, chunks):
    """Gives the matrix its `cells`, from the next chunks."""
    matrix["cells"] = []
    for first in range(0, matrix["count"], CHUNK_ROWS):
        chunk, row = Reader(chunks.take(chunks.fixed(4))), [0] * matrix["width"]
        for _ in range(min(CHUNK_ROWS, matrix["count"] - first)):
            for run in range(0, matrix["width"], 8):
                mask = chunk.fixed(1)
                for column in (run + bit for bit in range(8) if mask >> bit & 1):
                    row[column] = (row[column] + signed(leb128(chunk))) % (1 << 32)
            matrix["cells"].append(list(row))
        chunk.finish()


def read_model(evidence, chunks):
    """Fills in the matrices, and returns the number of states, if there is a set of them."""
    values, states = evidence["values"], evidence["states"]
    known = 2 + len(values["integers"]) + len(values["strings"]) + len(values["model_values"])
    for matrix in (group["rows"] for group in values["groups"]):
        fill(matrix, chunks)
        require(all(part < known for row in matrix["cells"] for part in row), "earlier values")
        known += matrix["count"]
    if states is None:
        return None
    for matrix in filter(None, [states["rows"], states["depths"], *(r["rows"] for r in states["ranks"])]):
        fill(matrix, chunks)
    rows = states["rows"]["cells"]
    require(all(value < known for row in rows for value in row), "states of known values")
    return len(set(map(tuple, rows)))


def read(data):
    digest, sections = unpack(data)
    kinds = [kind for kind, _ in sections]
    require(kinds == sorted(kinds) and set(kinds) <= {*KINDS, NOTES, CHUNKS}, "known kinds, in order")
    require(kinds.count(NOTES) <= 1, "at most one section of notes")
    result = {"digest": digest}
    for kind, content in sections:
        if kind in KINDS:
            (name, decode), reader = KINDS[kind], Reader(content)
            result.setdefault(name, []).append(decode(reader))
            reader.finish()
    chunks = Reader(b"".join(content for kind, content in sections if kind == CHUNKS))
    for evidence in result.get("evidence", []):
        result["states"] = read_model(evidence, chunks)
    chunks.finish()
    return result


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as certificate:
        json.dump(read(certificate.read()), sys.stdout)
