-- Drives `wb lsp` through Neovim's own client, with the set-up that users get.
--
--   nvim --clean -l editors/neovim/test.lua    (with `wb` on the PATH)

local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
dofile(here .. '/wb.lua')
vim.cmd('filetype on')

local project = vim.fn.tempname()
vim.fn.mkdir(project .. '/.git', 'p')
vim.system({ 'cp', '-R', here .. '/../../examples/infix/infix', project }):wait()
vim.fn.chdir(project)

--- Waits until `observe` gives what is `expected`.
---@param what string
---@param expected any
---@param observe fun(): any
local function await(what, expected, observe)
  local came = vim.wait(30000, function() return vim.deep_equal(observe(), expected) end, 10)
  assert(came, ('%s: expected %s, got %s'):format(what, vim.inspect(expected), vim.inspect(observe())))
  io.write('ok  ', what, '\n')
end

--- Edits a file that has never been saved.
---@param name string
---@param lines string[]
---@return integer buffer
local function open(name, lines)
  vim.cmd.edit(name)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  vim.cmd('filetype detect')
  await(name .. ' is served', 1, function() return #vim.lsp.get_clients({ bufnr = 0 }) end)
  return vim.api.nvim_get_current_buf()
end

--- Puts the cursor on the last `text` of a line.
---@param line integer
---@param text string
---@return integer column
local function go(line, text)
  local column = vim.fn.strridx(vim.fn.getline(line), text)
  vim.api.nvim_win_set_cursor(0, { line, column })
  return column
end

---@param buffer integer
---@return string[]
local function errors(buffer)
  return vim.tbl_map(function(it)
    return ('%d:%d %s'):format(it.lnum + 1, it.col, it.message:match('[^\n]*'))
  end, vim.diagnostic.get(buffer))
end

---@param line integer
---@param text string
---@param type string
local function check_colour(line, text, type)
  local column = go(line, text)
  await(text .. ' is coloured as a ' .. type, type, function()
    vim.cmd.redraw()
    return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos(0, line - 1, column) or {}, 1, 'type')
  end)
end

---@param text string
local function check_hover(text)
  local window = vim.api.nvim_get_current_win()
  vim.lsp.buf.hover()
  await('the hover shows ' .. text, true, function()
    local float = vim.b.lsp_floating_preview
    return float ~= nil and vim.list_contains(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(float), 0, -1, false), text)
  end)
  vim.cmd.fclose()
  vim.api.nvim_set_current_win(window)
end

-- A crate language, across two unsaved modules.
local library = open('library.lam', { 'define twice = lambda f x.f (f x);' })
local main = open('main.lam', { 'import "library.lam";', 'twice (add 1) 2' })
check_colour(2, 'twice', 'function')
vim.lsp.buf.rename('again')
await('renaming reaches the other module', { 'define again = lambda f x.f (f x);' }, function()
  return vim.api.nvim_buf_get_lines(library, 0, -1, false)
end)
vim.api.nvim_buf_set_lines(main, 1, 2, false, { 'again (add 1) too' })
await('an error is shown as it is typed', { '2:14 too: unbound identifier' }, function() return errors(main) end)
go(2, 'again')
vim.lsp.buf.definition()
await('the definition is in the other module', { library, 1, 7 }, function()
  return { vim.api.nvim_get_current_buf(), unpack(vim.api.nvim_win_get_cursor(0)) }
end)

-- A brag language, known by its `#lang` line, and then an unsaved change to its grammar.
local program = open('area.calc', { '#lang infix', 'let größe(n) = n * n;  # of a square', 'größe(2) + size;' })
await('columns count past other scripts', { '3:13 size: unbound identifier' }, function() return errors(program) end)
check_colour(2, 'let', 'keyword')
check_colour(2, 'square', 'comment')
go(2, '*')
vim.lsp.buf.code_action({ apply = true })
await('a macro is expanded in a window', '(* n n)', function() return vim.fn.getline(1) end)
local grammar = vim.fn.readfile('infix/grammar.rkt')
open('infix/grammar.rkt', vim.tbl_map(function(line) return (line:gsub('/"let"', '/"let" /"let"')) end, grammar))
await('the grammar refreshes its program', { '2:4 syntax error: expected `let`, found `größe`' }, function()
  return errors(program)
end)

-- ml.
open('pairs.ml', { '#lang ml', 'let swap (a, b) = (b, a)', 'let pair = swap (1, "one")' })
check_colour(3, 'swap', 'function')
go(3, 'pair')
check_hover('val pair : string * int')
vim.lsp.buf.document_symbol()
await('the symbols are listed', { '[Function] swap', '[Variable] pair' }, function()
  return vim.tbl_map(function(it) return it.text end, vim.fn.getloclist(0))
end)

local client = vim.lsp.get_clients()[1]
client:stop()
await('the server stops', 0, function() return #vim.lsp.get_clients() end)
