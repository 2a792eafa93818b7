-- The plugin's own few messages. All others come translated from `kazoe lsp`.

local file = vim.api.nvim_get_runtime_file("lua/kazoe/ja.json", false)[1]
local JAPANESE = vim.fn.json_decode(vim.fn.readfile(file))

local function speaks_japanese()
  for _, name in ipairs({ "KAZOE_LANG", "LC_ALL", "LC_MESSAGES", "LANG" }) do
    local value = vim.env[name]
    if value and value ~= "" then
      return value:sub(1, 2):lower() == "ja"
    end
  end
  return false
end

return function(message)
  return speaks_japanese() and JAPANESE[message] or message
end
