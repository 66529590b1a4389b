//! Trusted. One line for each diagnostic, as compilers print them.

use super::annotation::{Annotation, annotations};
use host::report::{Report, printable};

pub(crate) fn write(reports: &[&Report]) -> String {
    annotations(reports).map(line).collect()
}

fn line(annotation: Annotation) -> String {
    let place = annotation.place().map_or("tlacert".into(), |place| place.to_string());
    let (severity, diagnostic) = (annotation.severity("note"), annotation.diagnostic);
    let line = format!("{place}: {severity}: {} [{}]", diagnostic.message, diagnostic.code);
    printable(&line).replace('\n', " ") + "\n"
}
