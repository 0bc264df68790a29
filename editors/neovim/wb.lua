-- Starts `wb lsp` for each file with a `#lang` line or a known extension. Needs Neovim 0.11.

---@param buffer integer
---@return string?
local function by_lang_line(_, buffer)
  local first = vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ''
  return first:match('^#lang%s') and 'wb' or nil
end

vim.filetype.add({
  extension = { rkt = 'wb', stk = 'wb', lam = 'wb', gump = 'wb' },
  pattern = { ['.*'] = { by_lang_line, { priority = 10 } } },
})

vim.lsp.config('wb', { cmd = { 'wb', 'lsp' }, filetypes = { 'wb' }, root_markers = { '.git' } })
vim.lsp.enable('wb')
