package inprocess

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// BenchmarkPerObject has the engine and the server's bare handler take turns at
// one valid NodePool, so that both meet the same load on the machine.
func BenchmarkPerObject(b *testing.B) {
	base, err := source.Files{}.Read("../../corpus/nodepool/_base.yaml")
	if err != nil {
		b.Fatal(err)
	}
	object, err := base[0].JSON()
	if err != nil {
		b.Fatal(err)
	}

	crd := spec.Manifest{Path: "../../apis/crds/karpenter.sh_nodepools.yaml"}
	running, err := Engine{}.Start(b.Context(), spec.Target{Manifests: []spec.Manifest{crd}})
	if err != nil {
		b.Fatal(err)
	}
	s := running.(*server)

	ctx := context.WithValue(b.Context(), exchangeKey{}, &exchange{stage: &stage{server: s}})
	ctx = request.WithUser(ctx, &user.DefaultInfo{Name: "admin"})
	bare := func() bool {
		const path = "/apis/karpenter.sh/v1beta1/nodepools?dryRun=All&fieldValidation=Strict"
		post := httptest.NewRequestWithContext(ctx, http.MethodPost, path, bytes.NewReader(object))
		post.Header.Set("Content-Type", "application/json")

		recorder := httptest.NewRecorder()
		s.handler.ServeHTTP(recorder, post)
		return recorder.Code == http.StatusCreated
	}
	engine := func() bool { return s.Ask(b.Context(), spec.Request{Object: object}).Verdict == spec.Accepted }
	engine() // compiles the rules

	var spent [2]time.Duration
	for b.Loop() {
		for i, ask := range []func() bool{bare, engine} {
			start := time.Now()
			if !ask() {
				b.Fatal("the object is not accepted")
			}
			spent[i] += time.Since(start)
		}
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(spent[0].Seconds()*1000/float64(b.N), "bare-ms")
	b.ReportMetric(spent[1].Seconds()*1000/float64(b.N), "engine-ms")
	b.ReportMetric(spent[1].Seconds()/spent[0].Seconds(), "engine/bare")
}
