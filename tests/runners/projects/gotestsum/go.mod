module formats

go 1.19
