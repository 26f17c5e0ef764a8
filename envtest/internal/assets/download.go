package assets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	// maxDownload is ten times the size of an archive.
	maxDownload = 512 << 20

	// stallTimeout is how long a server may send nothing. A slow download that goes on has no other deadline.
	stallTimeout = 30 * time.Second
	// condaTimeout is for the whole of micromamba's work, which shows no progress. It gives up on a stall by itself.
	condaTimeout = 15 * time.Minute
)

func download(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}

	stall := time.AfterFunc(stallTimeout, func() {
		cancel(fmt.Errorf("%s sent nothing for %s; check the network and HTTPS_PROXY",
			request.URL.Redacted(), stallTimeout))
	})
	defer stall.Stop()

	response, err := client.Do(request)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer func() { _ = response.Body.Close() }()

	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}

	content, err := io.ReadAll(watched{http.MaxBytesReader(nil, response.Body, maxDownload), stall})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return content, nil
}

// watched gives each read the whole of the timeout.
type watched struct {
	body  io.Reader
	stall *time.Timer
}

func (w watched) Read(buffer []byte) (int, error) {
	w.stall.Reset(stallTimeout)
	return w.body.Read(buffer)
}
