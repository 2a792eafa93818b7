vim.filetype.add({ extension = { kazoe = "kazoe" } })
