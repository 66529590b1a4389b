//! Does what `docs/tutorial.md` tells its reader to do, and sees what it says they will see.

use crate::common::Project;

/// The words after the opening fence of each block, and its lines.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Lines that start with `-` are replaced by those with `+`. Others stand on both sides.
fn apply(project: &Project, file: &str, diff: &str) {
    let side = |left_out: char| {
        let lines = diff.lines().filter(|line| !line.starts_with(left_out));
        String::from_iter(lines.map(|line| format!("{}\n", &line[1..])))
    };
    project.edit(file, &side('+'), &side('-'));
}

/// Each line that is shown must be printed, and the last is the verdict. `...` stands for any lines.
fn run(project: &Project, session: &str) {
    let (command, shown) = session.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    let run = match command.split_once(' ').unwrap() {
        ("tlacert", arguments) => project.tlacert(arguments),
        ("tlacert-recheck", arguments) => project.recheck(arguments),
        _ => panic!("an unknown program: {command}"),
    };
    let verdict = shown.lines().last().unwrap();
    assert_eq!(run.stdout.lines().last(), Some(verdict), "{command}");
    assert_eq!(run.status == 0, verdict.starts_with("ok"), "{command}");
    shown.lines().filter(|line| line.trim() != "...").fold(run, |run, line| run.says(line));
}

#[test]
fn the_tutorial_works_as_written() {
    let (project, mut commands) = (Project::new(), 0);
    for (opening, text) in blocks(include_str!("../../docs/tutorial.md")) {
        match opening.split_once(' ').unwrap_or((opening, "")) {
            ("tla" | "cfg", file) => _ = project.write(file, text),
            ("diff", file) => apply(&project, file, text),
            ("console", _) => {
                run(&project, text);
                commands += 1;
            }
            _ => panic!("the test does not know what to do with a block of `{opening}`"),
        }
    }
    assert_eq!(commands, 8);
}
