// Package stages_test runs the corpus on the manifests that users install.
package stages_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/apis/webhook"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

func TestStages(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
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
			spectest.Run(t, suite, inprocess.Engine{})
		})
	}
}
