-- Runs the query under the cursor, and shows its answer in a window below.

local api = vim.api
local translated = require("kazoe.messages")

local M = {}

local ANSWER = "kazoe://answer"

function M.attach(client, buffer, key)
  local function run_line()
    client:exec_cmd({
      title = "Run",
      command = "kazoe.run",
      arguments = { vim.uri_from_bufnr(buffer), vim.fn.line(".") - 1 },
    }, { bufnr = buffer })
  end

  local desc = translated("Run the query on this line")
  api.nvim_buf_create_user_command(buffer, "KazoeRun", run_line, { desc = desc })
  if key then
    vim.keymap.set("n", key, run_line, { buffer = buffer, desc = desc })
  end
end

-- A scratch buffer, not the file itself, so that no article is ever read as a modeline.
local function answer_buffer()
  local buffer = vim.fn.bufadd(ANSWER)
  if not api.nvim_buf_is_loaded(buffer) then
    vim.bo[buffer].buftype = "nofile"
    vim.bo[buffer].swapfile = false
    vim.bo[buffer].modeline = false
    vim.fn.bufload(buffer)
    vim.keymap.set("n", "q", "<C-w>c", { buffer = buffer, desc = translated("Close the answer") })
  end
  return buffer
end

function M.show_answer(_, params)
  local lines = vim.fn.readfile(vim.uri_to_fname(params.uri))
  local buffer = answer_buffer()
  vim.bo[buffer].modifiable = true
  api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false

  local window = vim.fn.win_findbuf(buffer)[1]
    or api.nvim_open_win(buffer, false, { split = "below", style = "minimal" })
  vim.wo[window][0].wrap = false
  api.nvim_win_set_height(window, math.min(#lines, math.floor(vim.o.lines * 0.6)))
  api.nvim_win_set_cursor(window, { 1, 0 })
  return { success = true }
end

return M
