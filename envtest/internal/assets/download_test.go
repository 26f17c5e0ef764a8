package assets

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// sending returns a client whose server sends each part after a pause, and then falls silent.
// They talk over a pipe, on which the test's clock can run ahead.
func sending(pause time.Duration, parts ...string) *http.Client {
	dial := func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			_, _ = http.ReadRequest(bufio.NewReader(server))
			for _, part := range parts {
				time.Sleep(pause)
				_, _ = io.WriteString(server, part)
			}
		}()
		return client, nil
	}
	return &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
}

func TestADownloadEndsOnlyIfItStalls(t *testing.T) {
	const (
		header  = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n"
		stalled = "http://127.0.0.1/index sent nothing for 30s"
	)

	for name, test := range map[string]struct {
		parts []string
		want  string
	}{
		"no answer":         {want: stalled},
		"half of an answer": {parts: []string{header, "sl"}, want: stalled},
		"a slow answer":     {parts: []string{header, "s", "l", "o", "w"}, want: "slow"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client := sending(stallTimeout-time.Second, test.parts...)

				got, err := download(t.Context(), client, "http://127.0.0.1/index")
				if err != nil {
					got = []byte(err.Error())
				}
				if !strings.HasPrefix(string(got), test.want) {
					t.Errorf("got %q, want %q", got, test.want)
				}
			})
		})
	}
}
