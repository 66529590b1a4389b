//! Untrusted. Edits a module's file, and keeps every other byte: its line ends, any byte-order
//! mark, and comments that are not UTF-8.

use std::io;
use std::path::Path;

use evidence::output;
use host::folders;
use language::Fix;
use language::source::{Source, Span};

/// Writes suggestions about `source` into its file.
pub(super) fn fix(file: &Path, source: &Source, fixes: &[Fix]) -> io::Result<()> {
    let before = std::fs::read(file)?;
    if folders::decode(file, &before).text != source.text {
        return Err(io::Error::other("it has changed since it was read"));
    }
    if let Some(line) = complete::disturbed_line(&source.text, fixes) {
        let reason = format!("the edits would shift line {line}, and so might change its meaning");
        return Err(io::Error::other(reason));
    }
    let edits = fixes.iter().map(|fix| (fix.span, fix.text.clone())).collect();
    output::rewrite(file, &before, &applied(&before, edits))
}

/// The spans are in the decoded text. New lines end as the line before them does.
pub(crate) fn applied(file: &[u8], mut edits: Vec<(Span, String)>) -> Vec<u8> {
    let offsets = offsets(file);
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut edited, mut copied) = (Vec::new(), 0);
    edits.sort_by_key(|(span, _)| *span);
    for (span, text) in edits {
        let [start, end] = [span.start, span.end].map(|offset| offsets[offset as usize]);
        // Of two edits that overlap, the first is made.
        let Some(unchanged) = file.get(copied..start) else { continue };
        let nearest = file[..start].iter().rposition(is_line_end);
        let line_end = match nearest.or_else(|| file.iter().position(is_line_end)) {
            Some(at) if file[..=at].ends_with(b"\r\n") || file[at..].starts_with(b"\r\n") => "\r\n",
            Some(at) if file[at] == b'\r' => "\r",
            _ => "\n",
        };
        edited.extend(unchanged);
        edited.extend(text.replace('\n', line_end).bytes());
        copied = end;
    }
    [&edited, &file[copied..]].concat()
}

/// Where in the file each byte of the decoded text starts, and the end.
fn offsets(file: &[u8]) -> Vec<usize> {
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let (mut offsets, mut at) = (Vec::new(), file.len() - text.len());
    for chunk in text.utf8_chunks() {
        let valid = at..at + chunk.valid().len();
        at = valid.end;
        offsets.extend(valid.filter(|&offset| !file[..=offset].ends_with(b"\r\n")));
        if !chunk.invalid().is_empty() {
            offsets.extend([at; char::REPLACEMENT_CHARACTER.len_utf8()]);
            at += chunk.invalid().len();
        }
    }
    offsets.push(at);
    offsets
}
