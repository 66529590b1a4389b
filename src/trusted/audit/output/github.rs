//! Trusted. Workflow commands, which GitHub Actions shows as annotations on a change.
//!
//! The runner obeys any line that starts like a command, so no text of a user's may start a line.

use super::annotation::{Annotation, Place, abridged};
use checker::Verdict;
use host::report::{Report, printable};

/// The runner cuts a message off after 4,096 characters, and with it the end of a trace.
const MESSAGE_CHARACTERS: usize = 4000;

pub(super) fn write(annotations: Vec<Annotation>) -> String {
    annotations.into_iter().map(command).collect()
}

fn command(annotation: Annotation) -> String {
    let mut properties = Vec::new();
    if let Some(Place { file, range }) = annotation.place() {
        properties.push(format!("file={}", property(&file)));
        if let Some(((line, column), (end_line, after))) = range {
            properties.push(format!("line={line},endLine={end_line}"));
            // GitHub takes columns only within one line, and includes the last.
            if line == end_line {
                properties.push(format!("col={column},endColumn={}", column.max(after - 1)));
            }
        }
    }
    properties.push(format!("title={}", property(annotation.diagnostic.code)));
    let (severity, message) = (annotation.severity("notice"), message(&annotation));
    format!("::{severity} {}::{}\n", properties.join(","), data(message.trim_end()))
}

fn message(annotation: &Annotation) -> String {
    let diagnostic = annotation.diagnostic;
    let mut message = diagnostic.message.clone();
    for (span, label) in diagnostic.labels.iter().filter(|(_, label)| !label.is_empty()) {
        message += &format!("\n{}: {label}", annotation.place_of(*span));
    }
    if let Some(help) = &diagnostic.help {
        message += &format!("\nhelp: {help}");
    }
    if let Some(trace) = annotation.trace {
        message += "\n\n";
        let mut alone = Report::new(Verdict::Ok, Default::default());
        alone.trace = Some(trace.clone());
        let _ = alone.write_findings(&mut message);
    }
    abridged(&message, MESSAGE_CHARACTERS)
}

/// A carriage return is not printable, so it needs no escape.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
