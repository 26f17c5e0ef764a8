package envtest

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/envtest/internal/assets"
	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

var (
	mixtures = flag.Int("mixtures", 300, "how many configurations with several edits to compare with the server")
	seed     = flag.Uint64("seed", 1, "chooses those configurations")
)

func TestTheInProcessEngineRefusesTheConfigurationThatAServerDoes(t *testing.T) {
	t.Parallel()
	g, live := NewWithT(t), startWithPolicies(t)

	generator, random := newGenerator(t), rand.New(rand.NewPCG(*seed, 0))
	objects := slices.Concat(generator.singles(), generator.resourceLists())
	for range *mixtures {
		objects = append(objects, generator.mixture(random))
	}

	var refused atomic.Int64
	parallel.Each(len(objects), func(i int) {
		written := live.inServedVersion(objects[i])
		response, err := live.create(t.Context(), written)
		ours := startInProcess(t.Context(), written)

		switch isRefusal := response.Code == http.StatusUnprocessableEntity || response.Code == http.StatusBadRequest; {
		case err != nil || (!response.OK() && !isRefusal):
			t.Errorf("the server did not judge %.2000s: %v %s", written, err, response.Body)
		case isRefusal && !errors.Is(ours, spec.ErrRefused):
			t.Errorf("only the server refuses %.2000s: %.500s (ours: %v)", written, response.Status().Message, ours)
		case !isRefusal && ours != nil:
			t.Errorf("only the engine refuses %.2000s: %.500v", written, ours)
		case isRefusal && !strings.HasPrefix(ours.Error(), "written.json:"):
			t.Errorf("the refusal names no file: %.500v", ours)
		case isRefusal:
			refused.Add(1)
		}
	})

	t.Logf("Kubernetes %s refuses %d of %d configurations", live.release, refused.Load(), len(objects))
	g.Expect(refused.Load()).To(BeNumerically("~", len(objects)/2, len(objects)*2/5), "each verdict must be common")
}

// startWithPolicies starts a server that takes every kind of admission configuration.
func startWithPolicies(t *testing.T) *server {
	g := NewWithT(t)

	binaries, err := assets.Find(t.Context(), "", nil)
	g.Expect(err).NotTo(HaveOccurred())
	needed, err := featuresOf(binaries.Version, bundleOf(t, mutatingPolicy, "v1"))
	g.Expect(err).NotTo(HaveOccurred())

	running, err := plane.Start(t.Context(), binaries, needed.options)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(running.Stop()).To(Succeed()) })

	return &server{plane: running, release: binaries.Version, features: needed}
}

func (s *server) inServedVersion(object jsonval.Map) []byte {
	if kind, _ := object["kind"].(string); strings.HasPrefix(kind, "MutatingAdmissionPolicy") {
		apiVersion := admissionResource(kind, s.features.policies.Mutating).GroupVersion().String()
		object = jsonval.Set(object, jsonval.Keys("apiVersion"), apiVersion)
	}
	return jsonval.Encode(object)
}

// create makes a dry run as kubectl would.
func (s *server) create(ctx context.Context, written []byte) (admit.Response, error) {
	head := jsonval.HeadOf(written)
	_, version, _ := strings.Cut(head.APIVersion, "/")

	return s.plane.Send(ctx, admit.Call{
		Operation: spec.Create, FieldValidation: metav1.FieldValidationStrict,
		Object: admit.Object{Resource: admissionResource(head.Kind, version), JSON: written},
	})
}

func startInProcess(ctx context.Context, written []byte) error {
	target := spec.Target{Name: "generated", Manifests: []spec.Manifest{{Path: "written.json", Data: written}}}
	if webhooks, _ := jsonval.Object(written)["webhooks"].(jsonval.List); len(webhooks) > 0 {
		target.Webhook = &spec.Webhook{Handler: http.NotFoundHandler(), DryRun: new(true)}
	}

	started, err := inprocess.Engine{}.Start(ctx, target)
	if err != nil {
		return err
	}
	return started.Close()
}
