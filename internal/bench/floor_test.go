package bench_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	crenvtest "sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
)

// floor is the least that any program must do: start the targets with plain
// envtest, await enforcement, and send each request once. It compares nothing.
func floor(b *testing.B, w workspace, suite *spec.Suite) {
	var group sync.WaitGroup
	for _, target := range suite.Targets {
		group.Go(func() { floorOf(b, w, target, suite.Cases) })
	}
	group.Wait()
}

func floorOf(b *testing.B, w workspace, target spec.Target, cases []spec.Case) {
	environment := plainEnvironment(b, target)
	config := must(environment.Start())
	defer func() { _ = environment.Stop() }()

	if target.Webhook != nil {
		serving := environment.WebhookInstallOptions
		program := exec.Command(filepath.Join(w.dir, "webhook"),
			fmt.Sprint("--port=", serving.LocalServingPort), "--cert-dir="+serving.LocalServingCertDir)
		must(0, program.Start())
		defer func() { _, _ = program.Process.Kill(), program.Wait() }()
	}

	server := plainServer{must(rest.HTTPClientFor(config)), strings.TrimSuffix(config.Host, "/")}
	server.installPolicies(b, target)
	server.awaitEnforcement(cases)

	parallel.Each(len(cases), func(i int) { server.answersAsExpected(cases[i]) })
}

func plainEnvironment(b *testing.B, target spec.Target) *crenvtest.Environment {
	environment := &crenvtest.Environment{
		UseExistingCluster:       new(false),
		BinaryAssetsDirectory:    must(envtest.Binaries(b.Context(), "")),
		ControlPlaneStartTimeout: time.Minute,
	}

	bundle := must(manifest.Load(b.Context(), target))
	for _, crd := range bundle.CRDs {
		environment.CRDs = append(environment.CRDs, crd.Value)
	}
	if target.Webhook != nil {
		environment.WebhookInstallOptions.Paths = []string{"../../apis/webhook/manifests.yaml"}
	}
	if len(bundle.MutatingPolicies) > 0 {
		environment.ControlPlane.GetAPIServer().Configure().
			Set("feature-gates", "MutatingAdmissionPolicy=true").
			Set("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
	}

	return environment
}

// collections says where each kind of policy and binding is posted, on Kubernetes 1.34.
var collections = map[string]string{
	"ValidatingAdmissionPolicy":        "v1/validatingadmissionpolicies",
	"ValidatingAdmissionPolicyBinding": "v1/validatingadmissionpolicybindings",
	"MutatingAdmissionPolicy":          "v1beta1/mutatingadmissionpolicies",
	"MutatingAdmissionPolicyBinding":   "v1beta1/mutatingadmissionpolicybindings",
}

var plurals = map[string]string{"NodePool": "nodepools", "NodeClaim": "nodeclaims", "EC2NodeClass": "ec2nodeclasses"}

// plainServer is a kube-apiserver that is asked with nothing of unhook's.
type plainServer struct {
	client *http.Client
	host   string
}

// post returns the status code.
func (s plainServer) post(path string, body []byte) int {
	response := must(s.client.Post(s.host+"/apis/"+path, "application/json", bytes.NewReader(body)))
	_, _ = io.Copy(io.Discard, response.Body)
	_ = response.Body.Close()

	return response.StatusCode
}

func (s plainServer) installPolicies(b *testing.B, target spec.Target) {
	for _, object := range must(manifest.Read(b.Context(), target)) {
		collection, isPolicy := collections[object.Kind]
		if !isPolicy {
			continue
		}

		// With no apiVersion, the object takes that of its collection.
		fields := jsonval.Object(object.JSON)
		delete(fields, "apiVersion")
		code := s.post("admissionregistration.k8s.io/"+collection, must(json.Marshal(fields)))
		if code != http.StatusCreated {
			b.Errorf("%s: HTTP %d", object, code)
		}
	}
}

// awaitEnforcement waits until a NodePool is refused. That shows that validation is
// enforced, and that mutation no longer answers 503.
func (s plainServer) awaitEnforcement(cases []spec.Case) {
	badName := cases[slices.IndexFunc(cases, func(c spec.Case) bool {
		return strings.Contains(c.File, "nodepool/name") && len(c.Errors) == 1 && c.Errors[0].Message != ""
	})]

	for !s.answersAsExpected(badName) {
		time.Sleep(50 * time.Millisecond)
	}
}

func (s plainServer) answersAsExpected(c spec.Case) bool {
	head := jsonval.HeadOf(c.Request.Object)
	code := s.post(head.APIVersion+"/"+plurals[head.Kind]+"?dryRun=All&fieldValidation=Strict", c.Request.Object)

	return code < http.StatusInternalServerError && (code == http.StatusCreated) == (c.Expect == spec.Accepted)
}
