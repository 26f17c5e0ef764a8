// Package stages_test runs the corpus on the manifests that users install.
package stages_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/apis/webhook"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

func TestStages(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
	klog.SetLogger(logr.Discard())                    // the API server's code logs every refusal
	log.SetLogger(logr.Discard())

	// Only child processes read these files, so the test cache would miss a change to them.
	if err := filepath.WalkDir("../../apis/deploy", func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for _, tool := range []string{"helm", "kustomize"} {
		t.Run(tool, func(t *testing.T) {
			suite, err := spec.Load(tool + ".yaml")
			if err != nil {
				t.Fatal(err)
			}
			// The program's handler stands in for four copies of it. apis/deploy runs the program itself.
			for i, target := range suite.Targets {
				if target.Webhook != nil {
					suite.Targets[i].Webhook = &spec.Webhook{Handler: webhook.Handler()}
				}
			}
			spectest.Run(t, suite, &inTurn{})
		})
	}
}

// inTurn runs one target at a time. Six at once, each judging the largest
// NodePool, can pass the API server's request timeout on a busy machine.
type inTurn struct{ turn sync.Mutex }

func (e *inTurn) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	e.turn.Lock()
	server, err := inprocess.Engine{}.Start(ctx, target)
	if err != nil {
		e.turn.Unlock()
		return nil, err
	}
	return holding{server, &e.turn}, nil
}

type holding struct {
	spec.Server
	turn *sync.Mutex
}

func (h holding) Close() error {
	defer h.turn.Unlock()
	return h.Server.Close()
}
