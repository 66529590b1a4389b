//! Untrusted. Reads the XML of a model. No entity is expanded, and nothing is fetched.

use std::rc::Rc;

use roxmltree::{Node, ParsingOptions};

use super::lexer::Passage;
use super::parse::{Parser, Synchronisation};
use super::tree::{Binder, Declaration, Expr, Name, Parameter};
use super::{Outcome, too_large, unsupported};
use language::Diagnostic;
use language::source::{SourceId, Span, undecodable};

const MOST_NODES: u32 = 200_000;

pub(super) struct Document {
    pub(super) globals: Vec<Declaration>,
    pub(super) templates: Vec<Rc<Template>>,
    pub(super) system: Vec<Declaration>,
    pub(super) span: Span,
    pub(super) queries: Vec<Passage>,
}

pub(super) struct Template {
    pub(super) name: Name,
    pub(super) parameters: Vec<Parameter>,
    pub(super) declarations: Vec<Declaration>,
    pub(super) locations: Vec<Location>,
    pub(super) initial: usize,
    pub(super) edges: Vec<Edge>,
}

pub(super) struct Location {
    /// One without a name goes by its identifier in the XML.
    pub(super) name: String,
    pub(super) invariant: Vec<Expr>,
    pub(super) is_committed: bool,
    pub(super) is_urgent: bool,
}

pub(super) struct Edge {
    pub(super) source: usize,
    pub(super) target: usize,
    pub(super) select: Vec<Binder>,
    pub(super) guard: Vec<Expr>,
    pub(super) synchronisation: Option<Synchronisation>,
    pub(super) update: Vec<Expr>,
    pub(super) span: Span,
}

pub(super) fn read(source: SourceId, text: &str) -> Outcome<Document> {
    let at = |offset: usize| Span { source, start: offset as u32, end: offset as u32 };
    if let Some(offset) = text.find("<!ENTITY") {
        let why = "only XML's predefined entities and character references are read";
        return Err(unsupported(at(offset), "the declaration of an XML entity", why));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        if error == roxmltree::Error::NodesLimitReached {
            return too_large(at(0), "has over 200,000 XML nodes");
        }
        let lines = text.split_inclusive('\n').take(error.pos().row as usize - 1);
        malformed(at(lines.map(str::len).sum()), &format!("the XML is not well formed: {error}"))
    })?;
    Reader { source, text, parser: Parser(text) }.document(xml.root_element())
}

fn malformed(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error("tlacert::uppaal::document", message)
        .label(span, "here")
        .help("open the model in UPPAAL, and save it again")
}

fn children<'a, 't>(node: Node<'a, 't>, tag: &'static str) -> impl Iterator<Item = Node<'a, 't>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

struct Reader<'t> {
    source: SourceId,
    text: &'t str,
    parser: Parser<'t>,
}

impl Reader<'_> {
    /// Of its opening tag.
    fn span(&self, node: Node) -> Span {
        let start = node.range().start;
        let end = start + self.text[start..].find('>').map_or(0, |length| length + 1);
        Span { source: self.source, start: start as u32, end: end as u32 }
    }

    /// The texts of the nodes, a line apart.
    fn passage<'a, 'i: 'a>(
        &self,
        parent: Node,
        nodes: impl Iterator<Item = Node<'a, 'i>>,
    ) -> Passage {
        let (mut text, mut offsets) = (String::new(), Vec::new());
        let mut at = parent.range().start;
        for part in nodes.flat_map(|node| node.children()).filter(Node::is_text) {
            if !text.is_empty() {
                text.push('\n');
                offsets.push(at as u32);
            }
            let mut is_literal = false;
            at = part.range().start;
            for character in part.text().unwrap_or_default().chars() {
                let marker = |literal| if literal { "]]>" } else { "<![CDATA[" };
                while self.text[at..].starts_with(marker(is_literal)) {
                    (at, is_literal) = (at + marker(is_literal).len(), !is_literal);
                }
                text.push(character);
                offsets.resize(text.len(), at as u32);
                let rest = &self.text[at..];
                let reference = (!is_literal && rest.starts_with('&')).then(|| rest.find(';'));
                let plain = rest.chars().next().map_or(0, char::len_utf8);
                at += reference.flatten().map_or(plain, |semicolon| semicolon + 1);
            }
        }
        offsets.push(at as u32);
        Passage { source: self.source, text, offsets }
    }

    fn child(&self, node: Node, tag: &'static str) -> Passage {
        self.passage(node, children(node, tag))
    }

    fn label(&self, node: Node, kind: &str) -> Passage {
        self.passage(node, children(node, "label").filter(|l| l.attribute("kind") == Some(kind)))
    }

    fn document(&self, root: Node) -> Outcome<Document> {
        if !root.has_tag_name("nta") {
            return Err(malformed(self.span(root), "an UPPAAL model's root element is `nta`"));
        }
        let templates = children(root, "template").map(|node| self.template(node).map(Rc::new));
        let mut system = self.parser.declarations(&self.child(root, "instantiation"))?;
        system.extend(self.parser.declarations(&self.child(root, "system"))?);
        let queries = children(root, "queries").flat_map(|list| children(list, "query"));
        Ok(Document {
            globals: self.parser.declarations(&self.child(root, "declaration"))?,
            templates: templates.collect::<Outcome<_>>()?,
            system,
            span: self.span(root),
            queries: queries.map(|query| self.child(query, "formula")).collect(),
        })
    }

    fn template(&self, node: Node) -> Outcome<Template> {
        if let Some(branch) = children(node, "branchpoint").next() {
            let why = "only statistical checking gives it a meaning; use a committed location";
            return Err(unsupported(self.span(branch), "a probabilistic branch", why));
        }
        let ids: Vec<_> = children(node, "location").map(|one| one.attribute("id")).collect();
        let refer = |from: Node, tag: &'static str| {
            let id = children(from, tag).next().and_then(|reference| reference.attribute("ref"));
            let found = ids.iter().position(|known| id.is_some() && *known == id);
            found.ok_or_else(|| {
                malformed(self.span(from), &format!("its `{tag}` is not a location"))
            })
        };
        let edge = |node: Node| {
            Ok(Edge {
                source: refer(node, "source")?,
                target: refer(node, "target")?,
                select: self.parser.binders(&self.label(node, "select"))?,
                guard: self.parser.expressions(&self.label(node, "guard"))?,
                synchronisation: self
                    .parser
                    .synchronisation(&self.label(node, "synchronisation"))?,
                update: self.parser.expressions(&self.label(node, "assignment"))?,
                span: self.span(node),
            })
        };
        let mut locations: Vec<Location> = Vec::new();
        for element in children(node, "location") {
            let location = self.location(element)?;
            if locations.iter().any(|other| other.name == location.name) {
                return Err(malformed(self.span(element), "two locations have this name"));
            }
            locations.push(location);
        }
        let name = self.child(node, "name");
        undecodable(&name.text, name.whole()).map_or(Ok(()), Err)?;
        Ok(Template {
            name: Name { text: name.text.trim().into(), span: name.whole() },
            parameters: self.parser.parameters(&self.child(node, "parameter"))?,
            declarations: self.parser.declarations(&self.child(node, "declaration"))?,
            locations,
            initial: refer(node, "init")?,
            edges: children(node, "transition").map(edge).collect::<Outcome<_>>()?,
        })
    }

    fn location(&self, node: Node) -> Outcome<Location> {
        let id = node.attribute("id").unwrap_or_default();
        let name = match self.child(node, "name").text.trim() {
            "" => format!("_{id}"),
            name => name.to_owned(),
        };
        undecodable(&format!("{id}{name}"), self.span(node)).map_or(Ok(()), Err)?;
        Ok(Location {
            name: name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"),
            invariant: self.parser.expressions(&self.label(node, "invariant"))?,
            is_committed: children(node, "committed").next().is_some(),
            is_urgent: children(node, "urgent").next().is_some(),
        })
    }
}
