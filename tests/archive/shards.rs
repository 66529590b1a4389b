//! `--shard` and `--join`.

use crate::common::{Project, container};
use crate::{MODEL, PROOF, archived};

fn shard(project: &Project, certificates: &str, part: &str) -> (i32, String) {
    let run = project.recheck(&format!("{certificates} --shard {part}"));
    (run.status, run.stdout)
}

fn all_shards(project: &Project, certificates: &str) -> (Vec<i32>, Vec<String>) {
    ["1/3", "2/3", "3/3"].map(|part| shard(project, certificates, part)).into_iter().unzip()
}

#[test]
fn only_the_join_of_every_receipt_is_ok() {
    let project = archived();
    for certificates in [PROOF, MODEL, "certificates"] {
        let (statuses, receipts) = all_shards(&project, certificates);
        assert_eq!(statuses, [1; 3]);
        let join = |receipts: String| {
            project.write("receipts", receipts).recheck(&format!("{certificates} --join receipts"))
        };
        join(receipts.concat()).exits(0);
        let needed = receipts.iter().find(|receipt| receipt.contains("digest")).unwrap();
        let others = receipts.concat().replace(needed, "");
        join(others.repeat(2)).exits(1).says("no receipt covers");
    }
    assert_eq!(shard(&project, PROOF, "1/1").0, 1);
    assert_eq!(shard(&project, PROOF, "0/1").0, 2);
}

#[test]
fn receipts_of_another_certificate_or_another_split_cover_nothing() {
    let project = archived();
    project.write("other", all_shards(&project, MODEL).1.concat());
    project.recheck(&format!("{PROOF} --join other")).exits(1);
    project.write("mixed", shard(&project, PROOF, "1/2").1 + &shard(&project, PROOF, "2/3").1);
    let report = project.recheck(&format!("{PROOF} --join mixed --format json")).exits(1).json();
    assert_eq!(report["theorems"].as_array().unwrap().len(), 0);
    project.recheck(&format!("{PROOF} --join Sums.tla")).exits(3);
}

#[test]
fn a_fault_in_any_part_fails_the_join() {
    let project = archived();
    for (file, old, new) in [(PROOF, "= 4", "= 5"), (MODEL, "h < 4", "h < 3")] {
        let mut sections = container::unpack(&project.read(file));
        sections[0].replace(old, new);
        project.write("forged", container::pack(&sections));
        let whole = project.recheck("forged").status;
        assert_ne!(whole, 0);
        project.recheck(&format!("{file} --plain")).exits(0);
        project.recheck("forged --plain").exits(whole);
        project.write("receipts", all_shards(&project, "forged").1.concat());
        project.recheck("forged --join receipts").exits(whole);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_gnu_parallel_works() {
    let page = include_str!("../../docs/ci.md");
    let recipe = page.split("```sh\n").find(|block| block.starts_with("parallel")).unwrap();
    let recipe = recipe.split("```").next().unwrap().replace("tlacert-recheck", "$RECHECK");
    archived().shell(&recipe).exits(0).says("2/2 steps proved");
}
