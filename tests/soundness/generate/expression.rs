//! Expressions of a given sort, of at most a given level. Each compound one is in parentheses.

use super::Generator;
use super::scope::Level::{self, Action, Constant, State, Temporal};
use super::scope::Sort::{self, Number, Set, Truth};
use super::scope::{Expression, Item, Kind, Parts, Path, Slot};

/// In a template, `$t`, `$n` and `$s` are a truth, a number and a set, and `$x` has the sort of the
/// whole. The capitals are at most state functions. `$a` is an action, `$v` a variable, and `$L` mostly a literal.
#[derive(Clone, Copy)]
enum Form {
    /// Its level is that of its operands, which `!1` and `!2` select.
    Plain(&'static str),
    /// Its operands are not selected.
    Nested(&'static str),
    /// It has this level.
    Modal(&'static str, Level),
    /// `$b` is its bounds, `$x` its body, of this sort, and `$e` an argument.
    Binder(&'static str, Sort),
    Leaf,
    Use,
    Part,
    Except,
    Let,
    Recursion,
    Label,
}

use Form::{Binder, Modal, Nested, Plain};

/// The most compound parts of one expression.
const LARGEST: u32 = 12;

type Forms = [(&'static str, u32, Form)];

const ANY: &Forms = &[
    ("leaf", 0, Form::Leaf),
    ("use", 12, Form::Use),
    ("use again", 12, Form::Use),
    ("part", 5, Form::Part),
    ("except", 8, Form::Except),
    ("let", 4, Form::Let),
    ("recursive function", 2, Form::Recursion),
    ("label", 3, Form::Label),
    ("if", 2, Plain("(IF $T THEN $x ELSE $x)")),
    ("case", 1, Nested("(CASE $T -> $x [] OTHER -> $x)")),
];

const TRUTHS: &Forms = &[
    ("=", 10, Plain("($n = $n)")),
    ("#", 2, Plain("($n # $n)")),
    ("arithmetic", 1, Plain("($n < $n)")),
    ("~", 3, Plain("(~$t)")),
    ("and", 6, Plain(r"($t /\ $t)")),
    ("or", 2, Plain(r"($t \/ $t)")),
    ("=>", 2, Plain("($t => $t)")),
    ("<=>", 1, Plain("($t <=> $t)")),
    ("sets", 2, Plain(r"($n \in $s)")),
    ("sets", 2, Plain("($s = $s)")),
    ("sets", 1, Plain(r"($s \subseteq $s)")),
    ("library", 6, Nested(r"($s \in kSubset($n, {0, 1, 2}))")),
    ("quantifiers", 2, Binder(r"(\A $b : $x)", Truth)),
    ("quantifiers", 2, Binder(r"(\E $b : $x)", Truth)),
    ("enabled", 10, Modal("(ENABLED $a)", State)),
    ("prime", 8, Modal("($T')", Action)),
    ("assign", 8, Modal("(($v') = $L)", Action)),
    ("assign", 8, Modal(r"((($v') = $L) /\ $a)", Action)),
    ("enabled", 4, Modal("((ENABLED $a)')", Action)),
    ("guard", 3, Modal(r"(($v = $L) /\ $a)", Action)),
    ("enabled guard", 8, Modal("(ENABLED ($v = $L))", State)),
    ("primed enabled", 8, Modal("((ENABLED ($v = $L))')", Action)),
    ("enabled", 8, Modal("(ENABLED (($v') = $L))", State)),
    ("enabled step", 8, Modal(r"(ENABLED ((($v') = $L) /\ $a))", State)),
    ("enabled constant", 3, Modal(r"(ENABLED ((($v') = $L) /\ (($c') = $L)))", State)),
    ("enabled constant", 3, Modal(r"(ENABLED ((($v') = $L) /\ ($c = $L)))", State)),
    ("compose", 8, Modal(r"($T \cdot $T)", Action)),
    ("unchanged", 2, Modal("(UNCHANGED $N)", Action)),
    ("compose", 6, Modal(r"($a \cdot $a)", Action)),
    ("subscript", 1, Modal("([$a]_<<$N>>)", Action)),
    ("subscript", 1, Modal("(<<$a>>_<<$N>>)", Action)),
    ("always", 10, Modal("([]$t)", Temporal)),
    ("eventually", 6, Modal("(<>$t)", Temporal)),
    ("eventually", 2, Modal("($t ~> $t)", Temporal)),
    ("always", 4, Modal("([][$a]_<<$N>>)", Temporal)),
    ("fairness", 2, Modal("(<><<$a>>_<<$N>>)", Temporal)),
    ("fairness", 4, Modal("(WF_<<$N>>($a))", Temporal)),
    ("fairness", 2, Modal("(SF_<<$N>>($a))", Temporal)),
];

const NUMBERS: &Forms = &[
    ("prime", 16, Modal("($N')", Action)),
    ("arithmetic", 3, Nested("(($n + $n) % 3)")),
    ("functions", 2, Nested("(<<$n, $n>>[$n])")),
    ("functions", 2, Nested("([a |-> $n, b |-> $n].a)")),
    ("functions", 2, Binder("([$b |-> $x][$e])", Number)),
    ("choose", 2, Binder("(CHOOSE $b : $x)", Truth)),
    ("library", 2, Nested("Cardinality($s)")),
];

const SETS: &Forms = &[
    ("enumeration", 20, Plain("({$n, $n})")),
    ("sets", 4, Plain(r"($s \cup $s)")),
    ("sets", 4, Plain(r"($s \ $s)")),
    ("comprehension", 10, Binder("({$b : $x})", Truth)),
    ("comprehension", 10, Binder("({$x : $b})", Number)),
    ("prime", 4, Modal("($S')", Action)),
];

fn forms_of(sort: Sort) -> &'static Forms {
    match sort {
        Truth => TRUTHS,
        Number => NUMBERS,
        Set => SETS,
    }
}

impl Generator {
    pub(super) fn expression(&mut self, sort: Sort, most: Level, depth: u32) -> Expression {
        let is_outermost = self.room.is_none();
        let room = self.room.get_or_insert(LARGEST);
        let depth = if *room == 0 { 0 } else { depth };
        *room = room.saturating_sub(depth.min(1));
        let made = self.compound(sort, most, depth);
        self.room = self.room.filter(|_| !is_outermost);
        made
    }

    fn compound(&mut self, sort: Sort, most: Level, depth: u32) -> Expression {
        let most = if sort != Truth && most == Temporal { State } else { most };
        if depth == 0 || self.chance(if sort == Truth { 8 } else { 35 }) {
            return self.leaf(sort, most);
        }

        // Few cases extend the standard modules, which take longer to read than the rest.
        let library = self.is_model && self.weight("library") > 1;
        let arithmetic = self.weight("arithmetic") > 1;
        let allowed = |(name, _, form): &&(&str, u32, Form)| match form {
            Modal(_, level) => level.fits(most),
            _ => (*name != "library" || library) && (*name != "arithmetic" || arithmetic),
        };
        let forms: Vec<_> = ANY.iter().chain(forms_of(sort)).filter(allowed).copied().collect();
        loop {
            let (form, depth) = (self.choose(&forms), depth - 1);
            let made = match form {
                Plain(template) | Nested(template) | Modal(template, _) => {
                    Some(self.template(form, template, sort, most, depth))
                }
                Binder(template, body) => Some(self.binder(template, sort, body, most, depth)),
                Form::Leaf => Some(self.leaf(sort, most)),
                Form::Use => self.using(sort, most, depth),
                Form::Part => self.part(sort, most, depth),
                Form::Except => (most != Temporal).then(|| self.except(sort, most, depth)),
                Form::Let => Some(self.let_in(sort, most, depth)),
                Form::Recursion => {
                    (most != Temporal).then(|| self.recursive_function(sort, most, depth))
                }
                Form::Label => self.labelled(sort, most, depth),
            };
            match made {
                Some(made) => return made,
                None if self.chance(20) => return self.leaf(sort, most),
                None => {}
            }
        }
    }

    /// A prime, an `ENABLED` or the like, of something small.
    fn modal(&mut self, sort: Sort, most: Level) -> Option<Expression> {
        let modal = |&(name, frequency, form)| match form {
            Modal(template, level) if Level::fits(level, most) => {
                Some((name, frequency, (form, template)))
            }
            _ => None,
        };
        let forms = Vec::from_iter(forms_of(sort).iter().filter_map(modal));
        let (form, template) = (!forms.is_empty()).then(|| self.choose(&forms))?;
        Some(self.template(form, template, sort, most, 0))
    }

    pub(super) fn literal(&mut self) -> String {
        self.pick(&["0", "0", "1", "1", "2"]).to_owned()
    }

    fn leaf(&mut self, sort: Sort, most: Level) -> Expression {
        let fits = |it: &Item| {
            let Path { segments, level, .. } = &it.path;
            let is_value = segments.iter().all(|(_, slots)| slots.is_empty());
            it.path.sort == sort && level.fits(most) && is_value && !it.is_fact()
        };
        let (locals, others) =
            self.items(fits).into_iter().partition::<Vec<_>, _>(|it| it.kind == Kind::Local);
        // An operator parameter, once: its argument could otherwise be another application.
        let operator = self.scope.iter().rposition(|Item { kind, path, .. }| {
            let is_parameter = *kind == Kind::Local && path.segments[0].0.starts_with('p');
            is_parameter && path.sort == sort && path.level.fits(most) && !path.slots().is_empty()
        });
        if let Some(index) = operator.filter(|_| self.chance(50)) {
            let operator = self.scope.remove(index);
            let applied = self.call(&operator.path, most, 0);
            self.scope.insert(index, operator);
            return applied;
        }
        let variables = self.items(|it| fits(it) && it.kind == Kind::Variable);
        for (among, percent) in [(locals, 65), (variables, 45), (others, 50)] {
            if let Some(item) = self.recent(&among).filter(|_| self.chance(percent)) {
                return Expression::new(item.path.name(), sort, item.path.level);
            }
        }
        let text = match sort {
            Truth if most == Action && self.chance(55) => {
                return self.template(Modal("", Action), "(($v') = $L)", sort, most, 0);
            }
            Truth if self.chance(85) => {
                return self.template(Nested(""), "($n = $L)", sort, most, 0);
            }
            Truth => self.pick(&["TRUE", "FALSE"]).to_owned(),
            Number => self.literal(),
            Set => self.pick(&["{}", "{0}", "{1}", "{0, 1}", "{0, 1, 2}"]).to_owned(),
        };
        Expression::new(text, sort, Constant)
    }

    fn template(
        &mut self,
        form: Form,
        template: &str,
        sort: Sort,
        most: Level,
        depth: u32,
    ) -> Expression {
        // `@` may not be written under a prime, though an operator may take it there.
        let at = self.items(|it| matches!(form, Modal(..)) && it.path.name() == "@");
        let scope = (!at.is_empty()).then(|| self.scope.clone());
        self.scope.retain(|it| at.is_empty() || it.path.name() != "@");
        let selected = matches!(form, Plain(_))
            || (matches!(form, Modal(..)) && !template.contains(['_', 'v']));

        let mut pieces = template.split('$');
        let mut made = Expression::new(pieces.next().unwrap().to_owned(), sort, Constant);
        for (index, piece) in pieces.enumerate() {
            let (code, after) = piece.split_at(1);
            let low = most.min(State);
            let operand = match code {
                "t" => self.expression(Truth, most, depth),
                "n" => self.expression(Number, most, depth),
                "s" => self.expression(Set, most, depth),
                "T" => self.expression(Truth, low, depth),
                "N" => self.expression(Number, low, depth),
                "S" => self.expression(Set, low, depth),
                "a" => self.expression(Truth, Action, depth),
                "L" if self.chance(70) => Expression::new(self.literal(), Number, Constant),
                "L" => self.expression(Number, low, depth),
                "v" => self.primable(),
                "c" => self.constant(),
                _ => self.expression(sort, most, depth),
            };
            made.text = made.text + &operand.text + after;
            made.level = made.level.max(operand.level);
            let position = (index + 1).to_string();
            made.parts.add(selected.then_some((&position, Vec::new())), operand);
        }
        if let Modal(_, level) = form {
            made.level = level;
        }
        if let Some(scope) = scope {
            self.scope = scope;
        }
        made
    }

    /// A formula that has this expression as its first operand.
    pub(super) fn in_a_formula(&mut self, operand: Expression) -> Expression {
        let (sign, other) = match operand.sort {
            Truth => (self.pick(&[r"/\", r"/\", r"\/"]), self.leaf(Truth, State)),
            Number => ("=", Expression::new(self.literal(), Number, Constant)),
            Set => (r"\subseteq", self.leaf(Set, Constant)),
        };
        let text = format!("({} {sign} {})", operand.text, other.text);
        let mut made = Expression::new(text, Truth, operand.level.max(other.level));
        made.parts.add(Some(("1", Vec::new())), operand);
        made
    }

    /// A declared constant, or a declared operator with its arguments.
    fn constant(&mut self) -> Expression {
        let among = self.items(|it| it.kind == Kind::Constant);
        match self.recent(&among) {
            Some(item) => self.call(&item.path, State, 0),
            None => self.leaf(Number, Constant),
        }
    }

    /// A variable, or a parameter that may stand for one.
    fn primable(&mut self) -> Expression {
        let among = self.items(|Item { kind, path, .. }| {
            let is_state = (path.sort, path.level) == (Number, State) && path.slots().is_empty();
            is_state && matches!(kind, Kind::Variable | Kind::Local)
        });
        match self.recent(&among) {
            Some(item) => Expression::new(item.path.name(), Number, State),
            None => self.leaf(Number, State),
        }
    }

    fn binder(
        &mut self,
        template: &str,
        sort: Sort,
        of: Sort,
        most: Level,
        depth: u32,
    ) -> Expression {
        let outer = if most == Temporal { Constant } else { most };
        let is_quantifier = template.starts_with(r"(\");
        // A filter or a `CHOOSE` over tuples would not give numbers.
        let several = (is_quantifier || of == Number) && self.favours("tuples", 25);
        let names: Vec<_> = (0..if several { 2 } else { 1 }).map(|_| self.fresh("z")).collect();
        let (bounds, level, argument) = self.within(Vec::new(), |it| {
            it.label = None;
            let [a, b] = [(); 2].map(|()| it.leaf(Number, outer));
            let set = it.expression(Set, outer, depth.min(1));
            let level = set.level.max(a.level).max(b.level);
            let (a, b, set, list) = (a.text, b.text, set.text, names.join(", "));
            let pair = format!("<<{a}, {b}>>");
            if !several {
                let unbounded = is_quantifier && !it.is_model && it.chance(30);
                return (if unbounded { list } else { format!(r"{list} \in {set}") }, level, a);
            }
            let odd = it.pick(&[format!("<<{a}>>"), format!("<<{a}, {b}, 0>>"), "<<>>".into(), a]);
            match it.random.u32(..5) {
                0 => (format!(r"{list} \in {set}"), level, pair),
                1 => (format!(r"<<{list}>> \in ({set} \X {{{b}}})"), level, pair),
                2 => (format!(r"<<{list}>> \in {{{pair}, {odd}}}"), level, pair),
                _ => (format!(r"<<{list}>> \in {{{odd}}}"), level, odd),
            }
        });
        let bound = names.iter().map(|name| Item::local(name, Number, Constant)).collect();
        let body = self.within(bound, |it| {
            it.label.iter_mut().for_each(|listed| listed.extend(names.clone()));
            it.expression(of, most, depth)
        });
        let text =
            template.replace("$b", &bounds).replace("$x", &body.text).replace("$e", &argument);
        let mut made = Expression::new(text, sort, level.max(body.level));
        let slots = vec![self.bound_slot(); names.len()];
        made.parts.add((!template.contains("$e")).then_some(("", slots)), body);
        made
    }

    /// What a subexpression name puts in the place of a bound name.
    fn bound_slot(&mut self) -> Slot {
        let level = (!self.favours("variable for a bound name", 30)).then_some(Constant);
        Slot { sort: Number, level, is_operator: false }
    }

    fn except(&mut self, sort: Sort, most: Level, depth: u32) -> Expression {
        let (old, new) = self.within(Vec::new(), |it| {
            it.label = None;
            let old = it.expression(Number, most.min(State), depth.min(1));
            it.scope.push(Item::local("@", Number, old.level));
            let new = it.mentioning(&["@".into()], |it| {
                let applied = if it.chance(70) { it.using(sort, most, 0) } else { None };
                applied.unwrap_or_else(|| it.expression(sort, most, depth))
            });
            (old, new)
        });
        let template = self.pick(&[
            "([<<$o>> EXCEPT ![1] = $x][1])",
            "([[a |-> $o] EXCEPT !.a = $x].a)",
            "([[a |-> <<0, $o>>] EXCEPT !.a[1] = 1, !.a[2] = $x].a[2])",
        ]);
        let text = template.replace("$o", &old.text).replace("$x", &new.text);
        Expression::new(text, sort, old.level.max(new.level))
    }

    fn let_in(&mut self, sort: Sort, most: Level, depth: u32) -> Expression {
        let instance = if self.favours("let instance", 50) { self.instance(true) } else { None };
        let (line, mut items) = match instance {
            Some(instance) => instance,
            None if self.favours("recursion", 5) => self.recursive_operator(),
            None => self.definition(depth),
        };
        items.retain(|item| !item.is_fact());
        items.iter_mut().for_each(|item| item.kind = Kind::Local);
        let own = items.iter().filter(|item| item.path.segments.len() == 1);
        let own: Vec<_> = own.map(|item| item.path.clone()).collect();
        let body = self.within(items, |it| {
            it.label = None;
            let used = if it.chance(70) { it.using(sort, most, depth) } else { None };
            used.unwrap_or_else(|| it.expression(sort, most, depth))
        });
        let mut made =
            Expression::new(format!("(LET {} IN {})", line.text, body.text), sort, body.level);
        made.parts.by_position = own;
        made.parts.add(Some(("1", Vec::new())), body);
        made
    }

    fn labelled(&mut self, sort: Sort, most: Level, depth: u32) -> Option<Expression> {
        let (listed, name) = (self.label.clone()?, self.fresh("l"));
        let body = self.within(Vec::new(), |it| {
            it.label = Some(Vec::new());
            it.expression(sort, most, depth + 1)
        });
        let text = format!("({} :: {})", applied(&name, &listed), body.text);
        let whole = Path::new(&name, vec![self.bound_slot(); listed.len()], sort, body.level);
        let inner = body.parts.all().to_vec().into_iter().map(|part| part.after(&whole.segments));
        let by_label = inner.chain([whole.clone()]).collect();
        let parts = Parts { by_position: Vec::new(), by_label };
        Some(Expression { text, sort, level: whole.level, parts })
    }

    /// An application of something that is defined, or of an operator parameter.
    pub(super) fn using(&mut self, sort: Sort, most: Level, depth: u32) -> Option<Expression> {
        let facts = self.favours("facts as formulas", 5);
        let among = self.items(|it| {
            let is_operator = !it.path.slots().is_empty() || it.path.name().starts_with(['D', 'I']);
            let wanted = if it.is_fact() { facts && it.kind != Kind::Sequent } else { is_operator };
            wanted && it.path.sort == sort && it.path.level.fits(most)
        });
        let takes_operator = |it: &&Item| it.path.slots().iter().any(|slot| slot.is_operator);
        let higher = Vec::from_iter(among.iter().filter(takes_operator).cloned());
        let inside = self.scope.iter().any(|it| it.path.segments[0].0 == "@");
        let prefers = !inside && !higher.is_empty() && self.favours("operator parameters", 25);
        let item = self.recent(if prefers { &higher } else { &among })?;
        Some(self.call(&item.path, most, depth))
    }

    pub(super) fn part(&mut self, sort: Sort, most: Level, depth: u32) -> Option<Expression> {
        let fits = |part: &&Path| part.sort == sort && part.level.fits(most);
        let item = self.recent(&self.items(|it| it.parts.iter().any(|part| fits(&part))))?;
        let part = self.pick(&Vec::from_iter(item.parts.iter().filter(fits))).clone();
        let mut made = self.call(&part.after(&item.path.segments), most, depth);
        made.parts = Parts::default();
        Some(made)
    }

    pub(super) fn call(&mut self, path: &Path, most: Level, depth: u32) -> Expression {
        let mut made = Expression::new(String::new(), path.sort, path.level);
        let mut segments = Vec::new();
        for (name, slots) in path.segments.iter() {
            let mut arguments = Vec::new();
            for (index, slot) in slots.iter().enumerate() {
                let argument = self.within(Vec::new(), |it| {
                    it.label = None;
                    let depth = if it.chance(60) { 0 } else { depth.min(1) };
                    it.argument(*slot, most, depth)
                });
                if slot.level.is_none() {
                    made.level = made.level.max(argument.level);
                }
                arguments.push(argument.text.clone());
                let selected = path.segments.len() == 1 && !slot.is_operator;
                made.parts
                    .add(selected.then_some((&(index + 1).to_string(), Vec::new())), argument);
            }
            segments.push(applied(name, &arguments));
        }
        made.text = segments.join("!");
        made
    }

    pub(super) fn argument(&mut self, slot: Slot, most: Level, depth: u32) -> Expression {
        let Slot { sort, level, is_operator } = slot;
        let level = level.unwrap_or(if most == Temporal { State } else { most });
        if !is_operator {
            return self.expression(sort, level, depth);
        }
        let named = self.items(|Item { path, .. }| {
            let takes_one =
                matches!(path.slots()[..], [Slot { sort: Number, is_operator: false, .. }]);
            let last = path.segments.last().is_some_and(|(_, slots)| slots.len() == 1);
            takes_one && last && path.sort == sort && path.level <= level
        });
        if let Some(item) =
            self.recent(&named).filter(|_| self.chance(if level == Action { 60 } else { 35 }))
        {
            return Expression::new(item.path.name(), sort, item.path.level);
        }
        let name = self.fresh("p");
        let parameter = Item::local(&name, Number, level.min(State));
        let body = self.within(vec![parameter], |it| {
            let depth = it.pick(&[1, 1, 2]);
            it.mentioning(std::slice::from_ref(&name), |it| {
                // Only the outermost, or each `LAMBDA` could call for another.
                if it.scope.iter().filter(|item| item.kind == Kind::Local).count() == 1
                    && it.favours("clients", 20)
                    && let Some(used) = it.using(sort, level, 0)
                {
                    return used;
                }
                let modal =
                    if it.favours("modal operators", 25) { it.modal(sort, level) } else { None };
                modal.unwrap_or_else(|| it.expression(sort, level, depth))
            })
        });
        Expression::new(format!("LAMBDA {name} : {}", body.text), sort, body.level)
    }
}

pub(super) fn applied(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}
