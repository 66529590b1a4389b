//! Trusted. A message about a source, before it is rendered.

use crate::language::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
    Advice,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    /// Stable, such as `tlacert::name::unknown`.
    pub(crate) code: &'static str,
    pub(crate) message: String,
    /// The first gives the diagnostic its position.
    pub(crate) labels: Vec<(Span, String)>,
    pub(crate) help: Option<String>,
    /// Alternatives, each of which a program may apply.
    pub(crate) fixes: Vec<Fix>,
}

/// An edit that replaces `span` by `text`.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    pub(crate) title: String,
    pub(crate) span: Span,
    pub(crate) text: String,
}

impl Diagnostic {
    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity: Severity::Error,
            code,
            message,
            labels: Vec::new(),
            help: None,
            fixes: Vec::new(),
        }
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    /// Offers another name in place of what the first label marks.
    pub(crate) fn respelt(mut self, name: Option<&str>) -> Self {
        if let (Some(name), Some(&(span, _))) = (name, self.labels.first()) {
            self.fixes.push(Fix { title: format!("Change to `{name}`"), span, text: name.into() });
        }
        self
    }

    pub(crate) fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }
}
