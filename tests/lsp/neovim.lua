-- Edits M.tla with Neovim's own commands. Any error leaves the editor to quit with a failure.

vim.g.tlacert_command = { vim.env.TLACERT, "lsp" }
vim.diagnostic.config({ signs = false })

local function await(what, is_ready)
  assert(vim.wait(120000, is_ready, 10), "never saw " .. what)
end

local function await_sign(text)
  await("the sign " .. text, function()
    local namespace = vim.api.nvim_create_namespace("tlacert")
    vim.cmd("redraw")
    local mark = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })[1]
    -- Neovim 0.7 does not tell a mark's text, so read the screen.
    return mark and mark[2] == 2 and vim.trim(mark[4].sign_text or vim.fn.screenstring(3, 1)) == text
  end)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

vim.cmd("edit M.tla")
await("a diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
assert(found.code == "tlacert::name::unknown", vim.inspect(found))
assert(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) == "Innit")

vim.ui.select = function(items, _, choose) choose(items[1]) end
go_to("Innit")
vim.lsp.buf.code_action()
await_sign("✓")
assert(#vim.diagnostic.get(0) == 0)

vim.cmd("3substitute/n = 0/n = 1/")
await_sign("✗")
assert(vim.diagnostic.get(0)[1].code == "tlacert::proof::unproved")
vim.cmd("3substitute/n = 1/n = 0/")
await_sign("✓")

vim.cmd("3substitute/BY DEF Init/OMITTED/")
await_sign("○")
vim.ui.select = function(items, _, choose)
  -- Neovim 0.7 pairs each action with its client in a list, and later versions in a table.
  local function is_it(item) return (item.action or item[2]).title == "Complete this proof" end
  choose(vim.tbl_filter(is_it, items)[1])
end
go_to("OMITTED")
vim.lsp.buf.code_action()
await_sign("✓")

go_to("Init")
vim.lsp.buf.rename("Start")
await("the rename", function() return vim.fn.getline(3):match("Start => .* DEF Start$") ~= nil end)
assert(vim.fn.getbufline("M.cfg", 1)[1] == "INIT Start NEXT Next")

-- Neovim holds a buffer's change back for a moment, unless a request is made for that buffer.
for _, name in ipairs({ "Base.tla", "M.cfg" }) do
  local buffer = vim.fn.bufnr(name)
  local document = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  assert(vim.lsp.buf_request_sync(buffer, "textDocument/foldingRange", document, 120000))
end

-- The model runs on the three unsaved buffers.
local said = ""
vim.lsp.handlers["window/showMessage"] = function(_, result) said = result.message end
vim.cmd("doautocmd CursorHold")
await("a code lens", function()
  return #vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or vim.fn.bufnr()) == 1
end)
vim.fn.cursor(1, 1)
vim.lsp.codelens.run()
await("the verdict", function() return said ~= "" end)
assert(said:match("ok: 2 states"), said)

go_to("Start")
vim.lsp.buf.definition()
await("the definition", function() return vim.fn.expand("%:t") == "Base.tla" end)
assert(vim.fn.getline(".") == "Start == n = 0")

io.stdout:write("the session went well\n")
vim.cmd("quitall!")
