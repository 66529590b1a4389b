//! The set-up in `editors/neovim`, in a real Neovim.

use crate::common::{Project, Run, TLACERT};

#[test]
#[ignore = "needs `nvim`"]
fn a_session_in_neovim() {
    let project = Project::new();
    project.module("Base", "EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = 1 - n");
    project.module("M", "EXTENDS Base\nTHEOREM Init => (* 🦀 *) n = 0 BY DEF Innit");
    project.write("M.cfg", "INIT Init NEXT Next");
    project.write("session.lua", include_str!("neovim.lua"));
    let mut nvim = project.command("nvim", "--headless --clean -n");
    nvim.env("PLUGIN", concat!(env!("CARGO_MANIFEST_DIR"), "/editors/neovim"))
        .env("TLACERT", TLACERT);
    nvim.envs(["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].map(|it| (it, project.root())));
    nvim.args([
        "--cmd",
        "lua vim.opt.runtimepath:append(vim.env.PLUGIN)",
        "-c",
        "luafile session.lua",
    ]);
    Run::of(nvim.args(["-c", "cquit"])).exits(0).says("the session went well");
}
