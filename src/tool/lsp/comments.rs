//! Untrusted. The comments of a module, which are what lies between its tokens.

use crate::index::lenient;

/// Comments that no blank line parts.
pub(super) struct Comment {
    pub(super) start: u32,
    pub(super) end: u32,
    /// It starts on the line of the token before it.
    trails: bool,
}

pub(super) fn all(text: &str) -> Vec<Comment> {
    let mut comments = Vec::new();
    for pair in lenient::tokens(text, 0).windows(2) {
        let (mut offset, gap_end) = (pair[0].2, pair[1].0);
        let (mut depth, mut continues) = (0, false);
        let gap = text.get(offset as usize..gap_end as usize).unwrap_or_default();
        for (number, line) in gap.split_inclusive('\n').enumerate() {
            let written = line.trim();
            let end = offset + line.trim_end().len() as u32;
            match comments.last_mut() {
                _ if written.is_empty() => {}
                Some(Comment { end: last, .. }) if continues || depth > 0 => *last = end,
                _ => {
                    let start = end - written.len() as u32;
                    comments.push(Comment { start, end, trails: number == 0 });
                }
            }
            if depth > 0 || !written.starts_with("\\*") {
                depth += written.matches("(*").count();
                depth = depth.saturating_sub(written.matches("*)").count());
            }
            continues = number > 0 && !written.is_empty();
            offset += line.len() as u32;
        }
    }
    comments
}

/// The words of the comment that follows a declaration on its last line, or else of the one above
/// its first.
pub(super) fn about(text: &str, start: u32, end: u32) -> Option<String> {
    let between = |from: u32, to: u32| text.get(from as usize..to as usize);
    let comments = all(text);
    let after = comments.iter().find(|comment| {
        let gap = between(end, comment.start);
        comment.trails && gap.is_some_and(|gap| gap.trim_matches([' ', '\t', ',']).is_empty())
    });
    let above = comments.iter().rfind(|comment| comment.end <= start).filter(|comment| {
        let gap = between(comment.end, start).unwrap_or_default();
        let is_keyword = |word: &str| word.starts_with("CONSTANT") || word.starts_with("VARIABLE");
        !comment.trails
            && gap.matches('\n').count() <= 2
            && gap.split_whitespace().all(|word| word == "LOCAL" || is_keyword(word))
    });
    let comment = after.or(above)?;
    let lines: Vec<_> = between(comment.start, comment.end)?.lines().map(undecorated).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|words| !words.is_empty())
}

fn undecorated(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_suffix("*)").unwrap_or(line);
    let line = line.strip_prefix("(*").or(line.strip_prefix("\\*")).unwrap_or(line);
    let line = line.trim_matches('*').trim_end();
    line.strip_prefix(' ').unwrap_or(line)
}
