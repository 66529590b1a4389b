//! A PlusCal algorithm before the standard translator and TLC, and before tlacert.

use std::fs;
use std::path::Path;

use crate::dice::Dice;
use crate::{Comparison, Outcome, Peer, Tool, explore, pluscal};

pub struct Tlc {
    translator: Tool,
    checker: Tool,
}

/// A larger model takes TLC long, and tests no more.
const MOST_STATES: u64 = 5_000;

impl Tlc {
    pub fn new() -> Outcome<Self> {
        Ok(Self { translator: Tool::named_by("PCAL")?, checker: Tool::named_by("TLC")? })
    }
}

impl Peer for Tlc {
    fn compare(&self, dice: Dice, folder: &Path) -> Outcome<Comparison> {
        let model = pluscal::model(dice);
        let theirs = folder.join("peer");
        fs::create_dir(&theirs)?;
        for (folder, module) in [(folder, &model.module), (&theirs, &model.without_clashes)] {
            fs::write(folder.join("M.tla"), module)?;
            fs::write(folder.join("M.cfg"), &model.config)?;
        }
        let translated = self.translator.run(&theirs, "-nocfg M.tla")?;
        if !translated.says("Translation completed") {
            return Ok(Comparison::Unjudged("the standard translator refuses the algorithm"));
        }
        Tool::tlacert().run(folder, "translate M.tla")?;
        let ours = explore(folder, "M.tla")?;
        if ours.states.is_some_and(|states| states > MOST_STATES) {
            return Ok(Comparison::Unjudged("too many states"));
        }
        let checked = self.checker.run(&theirs, "-workers 1 -noGenerateSpecTE M.tla")?;
        fs::write(theirs.join("output"), &checked.output)?;
        let expected = match checked.status {
            Some(0) => "ok",
            Some(11) => "deadlock",
            Some(12) => "safety",
            Some(13) => "property",
            Some(14) => "error",
            _ => return Ok(Comparison::Unjudged("TLC cannot check the standard translation")),
        };
        let states = checked.number_before("distinct states found");
        let differ =
            |ours, theirs| Comparison::Different(format!("tlacert has {ours}, and TLC {theirs}"));
        Ok(if ours.run.status != checked.status {
            differ(ours.verdict, expected.to_owned())
        } else if expected != "ok" {
            Comparison::Same(vec![format!("{}: {expected}", model.question)])
        } else if states.is_none() || ours.states != states {
            differ(format!("{:?} states", ours.states), format!("{states:?}"))
        } else {
            Comparison::Same(vec![format!(
                "{}: ok, with the same number of states",
                model.question
            )])
        })
    }
}
