module github.com/slok/kubewebhook

go 1.22
