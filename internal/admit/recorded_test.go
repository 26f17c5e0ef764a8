package admit

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// recordedMinors are the releases of Kubernetes whose responses are in testdata.
// testdata/unhook.yaml says how to record them.
var recordedMinors = []int{23, 25, 29, 30, 34}

// recordings are the requests in testdata, and what real servers answered.
type recordings struct {
	bundle   *manifest.Bundle
	requests map[string]spec.Request
	// responses are by minor release, and by the name of the case.
	responses map[int]map[string]Response
}

func loadRecordings(t *testing.T) recordings {
	t.Helper()
	g := NewWithT(t)

	suite, err := spec.Load("testdata", spec.AllowUnanswered())
	g.Expect(err).NotTo(HaveOccurred())
	bundle, err := manifest.Load(t.Context(), suite.Targets[0])
	g.Expect(err).NotTo(HaveOccurred())

	r := recordings{bundle: bundle, requests: map[string]spec.Request{}, responses: map[int]map[string]Response{}}
	for _, c := range suite.Cases {
		r.requests[c.Name] = c.Request
	}
	for _, minor := range recordedMinors {
		r.responses[minor] = readResponses(t, filepath.Join("testdata", "responses", "1."+strconv.Itoa(minor)+".jsonl"))
		g.Expect(r.responses[minor]).To(HaveLen(len(r.requests)), "record 1.%d again", minor)
	}
	return r
}

func readResponses(t *testing.T, path string) map[string]Response {
	t.Helper()
	g := NewWithT(t)

	file, err := os.Open(path)
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = file.Close() }()

	responses := map[string]Response{}
	for lines := json.NewDecoder(file); lines.More(); {
		var line struct {
			Case string
			Response
		}
		g.Expect(lines.Decode(&line)).To(Succeed())
		responses[line.Case] = line.Response
	}
	return responses
}

// ask makes a case's request of a release, as it was recorded.
func (r recordings) ask(t *testing.T, minor int, name string) spec.Outcome {
	stage := &replayStage{bundle: r.bundle, underTest: r.responses[minor][name]}
	return NewAsker(r.bundle, nil).Ask(t.Context(), stage, r.requests[name])
}

// replayStage gives one response to the call under test.
type replayStage struct {
	bundle    *manifest.Bundle
	underTest Response
	// preparing is the response to every other call. If it is zero, they are accepted as they are.
	preparing Response
	given     []Object
}

func (s *replayStage) Resolve(_ context.Context, kind schema.GroupVersionKind, _ bool) (manifest.Resource, error) {
	core := corev1.SchemeGroupVersion
	return manifest.Find(append(s.bundle.Resources(),
		manifest.Resource{GroupVersionResource: core.WithResource("configmaps"), Kind: "ConfigMap", Namespaced: true},
		manifest.Resource{GroupVersionResource: core.WithResource("namespaces"), Kind: "Namespace"},
	), kind)
}

func (s *replayStage) EnsureNamespace(context.Context, string) error { return nil }

func (s *replayStage) Store(context.Context, Object) (string, error) { return "1", nil }

func (s *replayStage) Give(_ context.Context, object Object) error {
	s.given = append(s.given, object)
	return nil
}

func (s *replayStage) Send(_ context.Context, call Call) (Response, error) {
	switch {
	case !call.Preparing:
		return s.underTest, nil
	case s.preparing.Code != 0:
		return s.preparing, nil
	default:
		return Response{Code: http.StatusCreated, Body: call.Object.JSON}, nil
	}
}
