module lode-go

go 1.21
