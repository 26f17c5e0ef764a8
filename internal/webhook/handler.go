package webhook

import (
	"io"
	"net/http"
)

// ServeHTTP passes a review on, so that many servers can share one running webhook.
func (b *Backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	review, err := io.ReadAll(r.Body)
	var answer []byte
	if err == nil {
		answer, err = b.call(r.Context(), r.URL.EscapedPath(), review)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	_, _ = w.Write(answer) // the caller sees a short answer as a failure
}
