//! Trusted. A message about a source, before it is rendered.

use crate::source::{Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Advice,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable, such as `tlacert::name::unknown`.
    pub code: &'static str,
    pub message: String,
    /// The first gives the diagnostic its position.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
    /// Alternatives, each of which a program may apply.
    pub fixes: Vec<Fix>,
}

/// An edit that replaces `span` by `text`.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub text: String,
}

/// Why some sources are not valid.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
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

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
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

    pub fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }
}
