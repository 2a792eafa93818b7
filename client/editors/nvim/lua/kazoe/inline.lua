-- How the corpus goes on from the cursor, as virtual text, with dated examples under the line.
--
-- This uses ordinary completion rather than vim.lsp.inline_completion, which has no place for
-- counts or examples, and which compares text by the byte and so cuts kana in the middle of a line.

local api = vim.api
local borrow_keys = require("kazoe.keys").borrow
local translated = require("kazoe.messages")

local M = {}

local namespace = api.nvim_create_namespace("kazoe.inline")
local options
-- From the last keystroke to the next: buffer, client, place, and once answered items and index.
local suggestion

local function place()
  return { api.nvim_get_current_buf(), vim.b.changedtick, api.nvim_win_get_cursor(0) }
end

local function is_current(candidate)
  return candidate == suggestion and vim.deep_equal(candidate.place, place())
end

local function clear()
  if not suggestion then
    return
  end
  if suggestion.request then
    suggestion.client:cancel_request(suggestion.request)
  end
  if suggestion.return_keys then
    suggestion.return_keys()
  end
  if api.nvim_buf_is_valid(suggestion.buffer) then
    api.nvim_buf_clear_namespace(suggestion.buffer, namespace, 0, -1)
  end
  suggestion = nil
end

local function ask(method, params, on_answer)
  local asking = suggestion
  local _, request
  _, request = asking.client:request(method, params, function(_, answer)
    if asking.request == request then
      asking.request = nil
    end
    if answer and is_current(asking) then
      on_answer(answer)
    end
  end, asking.buffer)
  asking.request = request
end

local function example_lines(examples)
  local lines = {}
  for _, example in ipairs(vim.list_slice(examples, 1, options.examples)) do
    table.insert(lines, {
      { ("  %s  %s"):format(example.origin, example.left), "KazoeExample" },
      { example.match, "KazoeMatch" },
      { example.right, "KazoeExample" },
    })
  end
  return lines
end

local function draw()
  local item = suggestion.items[suggestion.index]
  local row, column = unpack(api.nvim_win_get_cursor(0))
  local tally = (" %s %d/%d"):format(item.labelDetails.description, suggestion.index, #suggestion.items)
  api.nvim_buf_set_extmark(suggestion.buffer, namespace, row - 1, column, {
    id = 1,
    virt_text = { { item.textEdit.newText, "KazoeSuggestion" }, { tally, "KazoeCount" } },
    virt_text_pos = "inline",
    virt_lines = example_lines(item.data.examples or {}),
  })
end

local function select(index)
  local items = suggestion.items
  index = (index - 1) % #items + 1
  suggestion.index = index
  draw()
  if options.examples > 0 and not items[index].data.examples then
    ask("completionItem/resolve", items[index], function(resolved)
      items[index] = resolved
      draw()
    end)
  end
end

local function accept()
  local text = suggestion.items[suggestion.index].textEdit.newText
  clear()
  -- As if typed, so that `.` repeats it. The first two keys make it an undo step of its own.
  api.nvim_feedkeys(vim.keycode("<C-g>u"), "in", false)
  api.nvim_feedkeys(text, "in", true)
  api.nvim_feedkeys(vim.keycode("<C-g>u"), "in", false)
end

-- A key that arrives after the text has moved on does what it does without kazoe.
local function while_current(key, action)
  return function()
    if suggestion and is_current(suggestion) and vim.fn.pumvisible() == 0 then
      return action()
    end
    clear()
    api.nvim_feedkeys(vim.keycode(key), "im", false)
  end
end

local function offer(completions)
  if #completions.items == 0 or vim.fn.pumvisible() == 1 then
    return
  end
  local actions = {
    accept = accept,
    next = function()
      select(suggestion.index + 1)
    end,
    previous = function()
      select(suggestion.index - 1)
    end,
  }
  local mappings = {}
  for name, action in pairs(actions) do
    local key = options.keys[name]
    if key then
      mappings[key] = while_current(key, action)
    end
  end
  suggestion.items = completions.items
  suggestion.return_keys = borrow_keys(suggestion.buffer, mappings)
  select(1)
end

local function schedule(client, buffer)
  if suggestion and is_current(suggestion) then
    return
  end
  clear()
  local is_inside_text = vim.fn.search([[\%#\k]], "cnW", vim.fn.line(".")) > 0
  if not options.inline or is_inside_text or client:is_stopped() then
    return
  end
  local scheduled = { client = client, buffer = buffer, place = place() }
  suggestion = scheduled
  vim.defer_fn(function()
    if is_current(scheduled) and vim.startswith(api.nvim_get_mode().mode, "i") then
      ask("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), offer)
    end
  end, options.delay)
end

function M.configure(given)
  options = given
  local links = {
    KazoeSuggestion = "Comment",
    KazoeCount = "NonText",
    KazoeExample = "Comment",
    KazoeMatch = "Special",
  }
  for group, link in pairs(links) do
    api.nvim_set_hl(0, group, { link = link, default = true })
  end
end

function M.toggle()
  options.inline = not options.inline
  clear()
  vim.notify(
    options.inline and translated("kazoe: inline suggestions are on")
      or translated("kazoe: inline suggestions are off")
  )
end

function M.attach(client, buffer)
  local group = api.nvim_create_augroup("kazoe.inline." .. buffer, {})
  api.nvim_create_autocmd({ "InsertEnter", "TextChangedI", "CursorMovedI" }, {
    group = group,
    buffer = buffer,
    callback = function()
      schedule(client, buffer)
    end,
  })
  -- ModeChanged, because Ctrl-C leaves Insert mode without an InsertLeave.
  api.nvim_create_autocmd({ "ModeChanged", "CompleteChanged", "BufLeave" }, {
    group = group,
    buffer = buffer,
    callback = function(event)
      if event.event ~= "ModeChanged" or not vim.endswith(event.match, ":i") then
        clear()
      end
    end,
  })
end

return M
