//! Writes UPPAAL's XML from a short notation, and asks queries of it.

use crate::common::{Project, Run, TLACERT};

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `head` is `Name(parameters) declarations`. A location is its name, then `committed`, `urgent` or
/// an invariant; the first is initial. An edge is `from to | select | guard | sync | update`.
pub fn template(head: &str, locations: &[&str], edges: &[&str]) -> String {
    let (name, rest) = head.split_once('(').unwrap();
    let (parameters, declarations) = rest.split_once(')').unwrap();
    let [parameters, declarations] = [parameters, declarations].map(escaped);
    let label = |kind: &str, text: &str| format!("<label kind='{kind}'>{}</label>", escaped(text));
    let mut xml = format!("<template><name>{name}</name><parameter>{parameters}</parameter>\n");
    xml += &format!("<declaration>{declarations}</declaration>\n");
    for location in locations {
        let (name, more) = location.split_once(' ').unwrap_or((location, ""));
        let more = match more {
            "committed" | "urgent" => format!("<{more}/>"),
            invariant => label("invariant", invariant),
        };
        xml += &format!("<location id='{name}'><name>{name}</name>{more}</location>\n");
    }
    xml += &format!("<init ref='{}'/>\n", locations[0].split(' ').next().unwrap());
    for edge in edges {
        let mut parts = edge.split(" |");
        let (from, to) = parts.next().unwrap().split_once(' ').unwrap();
        let kinds = ["select", "guard", "synchronisation", "assignment"].into_iter();
        let labels: String = kinds.zip(parts).map(|(kind, text)| label(kind, text)).collect();
        xml += &format!(
            "<transition><source ref='{from}'/><target ref='{to}'/>{labels}</transition>\n"
        );
    }
    xml + "</template>\n"
}

/// A folder with the file `m.xml`.
pub struct Network(pub Project);

impl Network {
    pub fn new(globals: &str, templates: &[String], system: &str) -> Self {
        let (globals, templates, system) = (escaped(globals), templates.concat(), escaped(system));
        let project = Project::new();
        let body =
            format!("<declaration>{globals}</declaration>\n{templates}<system>{system}</system>");
        project.write("m.xml", format!("<nta>\n{body}\n</nta>\n"));
        Self(project)
    }

    /// One process `P`, which runs the update on its way from `a` to `b`.
    pub fn running(globals: &str, update: &str) -> Self {
        Self::new(
            globals,
            &[template("P()", &["a", "b"], &[&format!("a b | | | | {update}")])],
            "system P;",
        )
    }

    pub fn ask(&self, query: &str) -> Run {
        Run::of(self.0.command(TLACERT, "explore m.xml -o m.tlacert --query").arg(query))
    }

    /// The rechecker must agree from the certificate alone.
    #[track_caller]
    pub fn gives(&self, query: &str, status: i32) -> &Self {
        self.ask(query).exits(status);
        self.0.recheck("m.tlacert").exits(status);
        self
    }

    #[track_caller]
    pub fn holds(&self, query: &str) -> &Self {
        self.gives(query, 0)
    }

    #[track_caller]
    pub fn fails(&self, query: &str) -> &Self {
        self.gives(query, if query.starts_with("A[]") { 12 } else { 13 })
    }

    #[track_caller]
    pub fn refuses(&self, query: &str, reason: &str) -> &Self {
        self.ask(query).exits(150).says(reason);
        self
    }
}
