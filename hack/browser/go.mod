// Keeps the driver of the page's browser tests apart from the root module, whose users do not need it.
module github.com/unhook/unhook/hack/browser

go 1.26.0

require (
	github.com/chromedp/cdproto v0.162.7
	github.com/chromedp/chromedp v0.25.0
)

require github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
