-- The plugin's own few messages. All others come translated from `kazoe lsp`.

local JAPANESE = {
  ["kazoe needs Neovim %s or later."] = "kazoe には Neovim %s 以降が必要です。",
  ["kazoe: %s is not a program. Put kazoe on PATH, or set `executable`."] = "kazoe: %s を実行できません。kazoe を PATH に入れるか、`executable` を設定してください。",
  ["kazoe: inline suggestions are on"] = "kazoe: 入力候補を表示します",
  ["kazoe: inline suggestions are off"] = "kazoe: 入力候補を表示しません",
  ["Turn kazoe's inline suggestions on or off"] = "kazoe の入力候補の表示を切り替える",
  ["Run the query on this line"] = "この行のクエリを実行する",
  ["Close the answer"] = "結果を閉じる",
}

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
