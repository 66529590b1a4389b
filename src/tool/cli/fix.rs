//! Untrusted. Writes suggested edits into a module's file.

use std::io::{self, Write};
use std::path::Path;

use host::folders;
use language::Fix;
use language::source::Source;

/// Replaces the file whole or not at all, and keeps its line ends and any byte-order mark.
pub(super) fn apply(file: &Path, source: &Source, fixes: &[&Fix]) -> io::Result<()> {
    let (file, mut text) = (file.canonicalize()?, std::fs::read_to_string(file)?);
    if Source::new("", None, &text).text != source.text {
        return Err(io::Error::other("it has changed since it was read"));
    }
    // The spans count neither the mark nor the `\r` of a `\r\n`.
    let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let is_counted = |&at: &usize| {
        !text.as_bytes()[..(at + 1).min(text.len())].ends_with(b"\r\n") || at == text.len()
    };
    let offsets: Vec<usize> = (start..=text.len()).filter(is_counted).collect();
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut fixes = fixes.to_vec();
    fixes.sort_by_key(|fix| std::cmp::Reverse(fix.span));
    for fix in fixes {
        text.replace_range(
            offsets[fix.span.start as usize]..offsets[fix.span.end as usize],
            &fix.text.replace('\n', line_end),
        );
    }
    let mut unfinished = tempfile::NamedTempFile::new_in(folders::folder_of(&file))?;
    unfinished.write_all(text.as_bytes())?;
    unfinished.as_file().set_permissions(file.metadata()?.permissions())?;
    unfinished.persist(&file).map(drop).map_err(|error| error.error)
}
