-- Starts `tlacert lsp` for TLA+ modules and for the configurations beside them, and shows the status
-- of each proof step in the sign column. `vim.g.tlacert_command` replaces the command.

local marks = {
  proved = { "✓", "TlacertProved" },
  failed = { "✗", "DiagnosticError" },
  omitted = { "○", "DiagnosticWarn" },
  missing = { "?", "DiagnosticWarn" },
  pending = { "·", "Comment" },
  progress = { "…", "Comment" },
}
local namespace = vim.api.nvim_create_namespace("tlacert")
vim.api.nvim_set_hl(0, "TlacertProved", { fg = "#3fb950", ctermfg = "green", default = true })

local function show_steps(_, result)
  local buffer = vim.uri_to_bufnr(result.uri)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, step in ipairs(result.steps) do
    local line, mark = step.range.start.line, marks[step.status]
    if line < vim.api.nvim_buf_line_count(buffer) then
      local sign = { sign_text = mark[1], sign_hl_group = mark[2], priority = 20 }
      vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, sign)
    end
  end
end

local function refresh_lenses()
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = 0 })
  else
    vim.lsp.codelens.refresh({ bufnr = 0 })
  end
end

local client
local function attach(buffer)
  local config = {
    name = "tlacert",
    cmd = vim.g.tlacert_command or { "tlacert", "lsp" },
    root_dir = vim.fn.getcwd(),
    init_options = { proofSteps = true },
    handlers = { ["tlacert/proofSteps"] = show_steps },
    flags = { debounce_text_changes = 30 },
  }
  if vim.lsp.start then
    vim.lsp.start(config, { bufnr = buffer })
  else -- Neovim 0.7
    client = client and vim.lsp.get_client_by_id(client) and client or vim.lsp.start_client(config)
    vim.lsp.buf_attach_client(buffer, client)
    vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
    vim.bo[buffer].tagfunc = "v:lua.vim.lsp.tagfunc"
  end
end

local group = vim.api.nvim_create_augroup("tlacert", {})
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  group = group,
  pattern = { "*.tla", "*.cfg" },
  callback = function(event)
    local folder = vim.fn.fnamemodify(event.file, ":p:h")
    if event.file:match("%.tla$") or vim.fn.globpath(folder, "*.tla") ~= "" then
      attach(event.buf)
      vim.api.nvim_clear_autocmds({ group = group, buffer = event.buf })
      local lenses = { group = group, buffer = event.buf, callback = refresh_lenses }
      vim.api.nvim_create_autocmd({ "CursorHold", "InsertLeave" }, lenses)
    end
  end,
})
