package corpus_test

import (
	"context"
	"fmt"
	"log"

	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// Another module runs the cases against its own CRDs.
func ExampleFS() {
	cases, err := spec.LoadCases(corpus.FS(), "nodepool/taints.yaml")
	if err != nil {
		log.Fatal(err)
	}

	ours := spec.Target{Name: "ours", Manifests: []spec.Manifest{{Path: "../apis/crds"}}}
	suite := &spec.Suite{Cases: cases, Targets: []spec.Target{ours}}
	report, err := spec.Run(context.Background(), suite, inprocess.Engine{})
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(report.Status())
	// Output: pass
}
