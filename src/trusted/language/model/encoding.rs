//! Trusted. The bytes that identify a resolved definition, whatever its names, layout and comments.
//!
//! A *number* is 8 bytes, least significant first. A *word* is its length in bytes, as a number, and
//! then its UTF-8. A *name* is a number: how many other definitions and locals were met before it.
//! A *list* is its length, as a number, and then its items.
//!
//! The encoding has the definition itself, and then each one that it reaches, in the order of their
//! names. A built-in definition is the word `built-in`, and the words for its module and its name. Any
//! other is the word `define`, the list of its parameters, each a name and an arity, and its body. An
//! expression is a word for its form and then its parts, as [`Encoder::expr`] lists them.

use rustc_hash::FxHashMap;

use crate::expr::{Binder, Bound, Expr, Head, Kind, Operator, Pattern};
use crate::spec::{DefinitionId, LocalId, Spec, SymbolId};

/// A definition that mentions a constant or a variable has none.
pub(super) fn encode(spec: &Spec, id: DefinitionId) -> Option<Vec<u8>> {
    encode_with(spec, id, |_| None)
}

/// The encoding in which each declared name that is reached is the word `declared`, and then the list
/// of the bytes that `declared` gives for it.
pub fn encode_with(
    spec: &Spec,
    id: DefinitionId,
    mut declared: impl FnMut(SymbolId) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let head = Head::Definition(id);
    let numbers = FxHashMap::from_iter([(head, 0)]);
    let mut encoder = Encoder { spec, names: vec![head], numbers, bytes: Vec::new() };
    let mut done = 0;
    while let Some(&head) = encoder.names.get(done) {
        done += 1;
        match head {
            Head::Symbol(id) => {
                _ = encoder
                    .word("declared")
                    .list(&declared(id)?, |this, &byte| this.bytes.push(byte))
            }
            Head::Local(_) => {}
            Head::Definition(id) => encoder.definition(id),
        }
    }
    Some(encoder.bytes)
}

struct Encoder<'s> {
    spec: &'s Spec,
    names: Vec<Head>,
    /// The position of each in `names`.
    numbers: FxHashMap<Head, usize>,
    bytes: Vec<u8>,
}

impl Encoder<'_> {
    fn number(&mut self, number: usize) {
        self.bytes.extend((number as u64).to_le_bytes());
    }

    fn word(&mut self, word: &str) -> &mut Self {
        self.number(word.len());
        self.bytes.extend(word.as_bytes());
        self
    }

    fn name(&mut self, head: Head) -> &mut Self {
        let number = *self.numbers.entry(head).or_insert(self.names.len());
        self.names.extend((number == self.names.len()).then_some(head));
        self.number(number);
        self
    }

    fn list<T>(&mut self, items: &[T], each: impl Fn(&mut Self, &T)) -> &mut Self {
        self.number(items.len());
        items.iter().for_each(|item| each(self, item));
        self
    }

    fn locals(&mut self, locals: &[LocalId]) -> &mut Self {
        let spec = self.spec;
        self.list(locals, |this, &local| this.name(Head::Local(local)).number(spec[local].arity))
    }

    fn exprs(&mut self, exprs: &[Expr]) {
        self.list(exprs, Self::expr);
    }

    fn definition(&mut self, id: DefinitionId) {
        let spec = self.spec;
        let definition = &spec[id];
        match &definition.body {
            Some(body) if !definition.built_in => {
                self.word("define").locals(&definition.parameters).expr(body);
            }
            _ => {
                _ = self.word("built-in").word(&spec[definition.module].name).word(&definition.name)
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let field = |this: &mut Self, (name, value): &(std::sync::Arc<str>, Expr)| {
            this.word(name).expr(value);
        };
        match &expr.kind {
            Kind::Boolean(truth) => self.word("Boolean").number((*truth).into()),
            Kind::Integer(number) => _ = self.word("integer").word(&number.to_str_radix(10)),
            Kind::Decimal(digits) => _ = self.word("decimal").word(digits),
            Kind::String(text) => _ = self.word("string").word(text),
            Kind::Apply(head, arguments) => self.word("apply").name(*head).exprs(arguments),
            Kind::Lambda(parameters, body) => self.word("LAMBDA").locals(parameters).expr(body),
            Kind::Operator(operator, operands) => self.word(word_for(*operator)).exprs(operands),
            Kind::Binder(binder, bounds, body) => {
                self.binder(*binder).list(bounds, Self::bound).expr(body);
            }
            Kind::Record(fields) => _ = self.word("record").list(fields, field),
            Kind::RecordSet(fields) => _ = self.word("record set").list(fields, field),
            Kind::Except(function, updates) => {
                self.word("EXCEPT").expr(function);
                self.list(updates, |this, update| {
                    this.exprs(&update.path);
                    this.name(Head::Local(update.at)).expr(&update.value);
                });
            }
            Kind::Case(arms, other) => {
                self.word("CASE").list(arms, |this, (guard, value)| {
                    this.expr(guard);
                    this.expr(value);
                });
                self.exprs(other.as_slice());
            }
            Kind::Let(definitions, body) => {
                self.word("LET").list(definitions, |this, one| {
                    this.name(Head::Local(one.name)).locals(&one.parameters).expr(&one.body);
                });
                self.expr(body);
            }
            Kind::Shadow(symbol, value) => {
                self.word("shadow").name(Head::Symbol(*symbol)).expr(value)
            }
        }
    }

    fn binder(&mut self, binder: Binder) -> &mut Self {
        match binder {
            Binder::Forall => self.word("\\A"),
            Binder::Exists => self.word("\\E"),
            Binder::TemporalForall => self.word("\\AA"),
            Binder::TemporalExists => self.word("\\EE"),
            Binder::Choose => self.word("CHOOSE"),
            Binder::Filter => self.word("filter"),
            Binder::Image => self.word("image"),
            Binder::Function => self.word("function"),
            Binder::RecursiveFunction(itself) => self.word("recursive").name(Head::Local(itself)),
        }
    }

    fn bound(&mut self, Bound { pattern, set }: &Bound) {
        match pattern {
            Pattern::Name(local) => self.word("name").name(Head::Local(*local)),
            Pattern::Tuple(locals) => self.word("names").locals(locals),
        };
        self.exprs(set.as_slice());
    }
}

fn word_for(operator: Operator) -> &'static str {
    use Operator::*;
    match operator {
        Not => "~",
        And => "/\\",
        Or => "\\/",
        Implies => "=>",
        Equivalent => "<=>",
        Equal => "=",
        NotEqual => "#",
        If => "IF",
        In => "\\in",
        NotIn => "\\notin",
        Subseteq => "\\subseteq",
        Cup => "\\cup",
        Cap => "\\cap",
        SetMinus => "\\",
        PowerSet => "SUBSET",
        BigUnion => "UNION",
        Enumeration => "{}",
        Product => "\\X",
        Booleans => "BOOLEAN",
        Strings => "STRING",
        Tuple => "<<>>",
        Application => "_[_]",
        Domain => "DOMAIN",
        FunctionSet => "->",
        Prime => "'",
        Unchanged => "UNCHANGED",
        Enabled => "ENABLED",
        Compose => "\\cdot",
        Square => "[]_",
        Angle => "<<>>_",
        Always => "[]",
        Eventually => "<>",
        LeadsTo => "~>",
        WhilePlus => "-+->",
        WeakFairness => "WF_",
        StrongFairness => "SF_",
    }
}
