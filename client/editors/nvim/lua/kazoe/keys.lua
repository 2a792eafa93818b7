-- Insert-mode keys that are kazoe's only while a suggestion shows.

local M = {}

--- Maps keys in the current buffer, and returns the function that puts back what they did before.
function M.borrow(buffer, mappings)
  local before = {}
  for key, action in pairs(mappings) do
    before[key] = vim.fn.maparg(key, "i", false, true)
    vim.keymap.set("i", key, action, { buffer = buffer })
  end
  return function()
    if not vim.api.nvim_buf_is_valid(buffer) then
      return
    end
    vim.api.nvim_buf_call(buffer, function()
      for key, mapping in pairs(before) do
        pcall(vim.keymap.del, "i", key, { buffer = buffer })
        if mapping.buffer == 1 then
          vim.fn.mapset(mapping)
        end
      end
    end)
  end
end

return M
