-- Starts `kazoe lsp` for prose and query files, and adds what Neovim's LSP client lacks.

local inline = require("kazoe.inline")
local run = require("kazoe.run")
local translated = require("kazoe.messages")

local M = {}

local LEAST_VERSION = "0.11" -- the first with vim.lsp.config

local defaults = {
  executable = "kazoe",
  corpus = nil,
  connect = nil,
  filetypes = { "markdown", "text", "kazoe" },
  inline = true,
  examples = 2,
  delay = 60,
  keys = { accept = "<Tab>", next = "<M-]>", previous = "<M-[>", run = "<CR>" },
}

local function command_line(options)
  local words = { vim.fs.normalize(options.executable), "lsp" }
  if options.corpus then
    vim.list_extend(words, { "--corpus", vim.fs.abspath(vim.fs.normalize(options.corpus)) })
  end
  if options.connect then
    vim.list_extend(words, { "--connect", options.connect })
  end
  return words
end

function M.setup(options)
  if vim.fn.has("nvim-" .. LEAST_VERSION) == 0 then
    local message = translated("kazoe needs Neovim %s or later.")
    return vim.notify(message:format(LEAST_VERSION), vim.log.levels.WARN)
  end
  options = vim.tbl_deep_extend("force", defaults, options or {})
  local cmd = command_line(options)
  if vim.fn.executable(cmd[1]) == 0 then
    local message = translated("kazoe: %s is not a program. Put kazoe on PATH, or set `executable`.")
    return vim.notify(message:format(cmd[1]), vim.log.levels.WARN)
  end

  inline.configure(options)
  vim.api.nvim_create_user_command("KazoeInline", inline.toggle, {
    desc = translated("Turn kazoe's inline suggestions on or off"),
  })
  vim.lsp.config("kazoe", {
    cmd = cmd,
    filetypes = options.filetypes,
    handlers = { ["window/showDocument"] = run.show_answer },
    on_attach = function(client, buffer)
      if vim.bo[buffer].filetype == "kazoe" then
        run.attach(client, buffer, options.keys.run)
      else
        inline.attach(client, buffer)
      end
    end,
  })
  vim.lsp.enable("kazoe")
end

return M
