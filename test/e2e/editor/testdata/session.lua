-- Edits a roster as a user would, and prints what Neovim shows. The test starts it with the manual's init.lua.
local function await(what, get)
  local result
  if not vim.wait(120000, function() result = get() return result end, 20) then
    error("waited in vain for " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
  end
  return result
end

local function move_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, "the buffer lacks " .. text)
end

local function replace(from, to)
  move_to(from)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #from, { to })
end

local function diagnostic(source, text)
  return await(text, function()
    return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.source:find(source) and d.message:find(text, 1, true) end)
  end)
end

local function show(label, text) io.stdout:write(label, ": ", (text:gsub("%s+", " ")), "\n") end

local function quick_fix(typo, rule_text)
  local d = diagnostic("roster", rule_text)
  show(d.code, vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1])
  move_to(typo)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
  await("the fix", function() return vim.fn.search(typo, "cnw") == 0 and #vim.diagnostic.get(0) == 0 end)
  show("fixed", vim.trim(vim.api.nvim_get_current_line()))
end

local function hover(text)
  move_to(text)
  vim.lsp.buf.hover()
  local window = await("the hover", function() return vim.b.lsp_floating_preview end)
  local shown = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), " ")
  show("hover", shown:match("# roster%s*```%s*(.-)%s*```") or shown) -- the schema may have a part of its own
  vim.api.nvim_win_close(window, true)
  vim.b.lsp_floating_preview = nil
end

local function completions()
  local client = vim.lsp.get_clients({ bufnr = 0, name = "roster" })[1]
  local reply = client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), 120000, 0)
  show("completion", table.concat(vim.tbl_map(function(item) return item.label end, reply.result.items), " "))
end

local function open(file)
  vim.cmd.edit(file)
  await("both servers", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 2 end)
end

open("fleet/roster.yaml")
replace("purpose: stage,", "annotations: {a: 🙂}, purpose: stgae,")
quick_fix("stgae", "unknown purpose")
replace("shop-{{ .name }}", "shop-{{ .naem }}")
quick_fix("naem", "did you mean")
hover("stage-east")

replace("defaults:", "defaultz:")
show("schema", diagnostic("yaml", "defaultz").message)
replace("defaultz:", "defaults:")

replace("[prod, stage]}", "[prod, s")
diagnostic("roster", "expected")
move_to(", s\\$")
vim.cmd("normal! $")
completions()
hover("prod-east")
replace("[prod, s", "[prod, stage]}")

open("argocd/monitoring.yaml")
replace("CreateNamespace", "CreateNamspace")
quick_fix("CreateNamspace", "sync option")
hover("monitoring: enabled")
vim.cmd("quitall!")
