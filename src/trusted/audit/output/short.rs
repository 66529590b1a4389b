//! Trusted. One line for each diagnostic, as compilers print them.

use super::annotation::Annotation;
use host::report::printable;

pub(super) fn write(annotations: Vec<Annotation>) -> String {
    annotations.into_iter().map(line).collect()
}

fn line(annotation: Annotation) -> String {
    let place = annotation.place().map_or("tlacert".into(), |place| place.to_string());
    let (severity, diagnostic) = (annotation.severity("note"), annotation.diagnostic);
    let line = format!("{place}: {severity}: {} [{}]", diagnostic.message, diagnostic.code);
    printable(&line).replace('\n', " ") + "\n"
}
