module example.com/glazehook

go 1.22
