package bench_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	crenvtest "sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// floor is the least that any program must do: start the targets with plain
// envtest, await enforcement, and send each request once. It compares nothing.
func floor(b *testing.B, w workshop, suite *spec.Suite) {
	var group sync.WaitGroup
	for _, target := range suite.Targets {
		group.Go(func() { floorOf(b, w, target, suite.Cases) })
	}
	group.Wait()
}

func floorOf(b *testing.B, w workshop, target spec.Target, cases []spec.Case) {
	bundle := must(manifest.Load(b.Context(), target))
	environment := &crenvtest.Environment{UseExistingCluster: new(false), BinaryAssetsDirectory: must(envtest.Binaries(b.Context(), "")), ControlPlaneStartTimeout: time.Minute}
	for _, crd := range bundle.CRDs {
		environment.CRDs = append(environment.CRDs, crd.Value)
	}
	hooks := &environment.WebhookInstallOptions
	if target.Webhook != nil {
		hooks.Paths = []string{"../../apis/webhook/manifests.yaml"}
	}
	if len(bundle.MutatingPolicies) > 0 {
		environment.ControlPlane.GetAPIServer().Configure().Set("feature-gates", "MutatingAdmissionPolicy=true").Set("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
	}
	config := must(environment.Start())
	defer func() { _ = environment.Stop() }()
	if target.Webhook != nil {
		program := exec.Command(filepath.Join(w.dir, "webhook"), fmt.Sprint("--port=", hooks.LocalServingPort), "--cert-dir="+hooks.LocalServingCertDir)
		must(0, program.Start())
		defer func() { _, _ = program.Process.Kill(), program.Wait() }()
	}
	client := must(rest.HTTPClientFor(config))
	post := func(path string, body []byte) int {
		response := must(client.Post(strings.TrimSuffix(config.Host, "/")+"/apis/"+path, "application/json", bytes.NewReader(body)))
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		return response.StatusCode
	}
	install := func(path string, object manifest.Object) {
		fields := jsonval.Object(object.JSON)
		delete(fields, "apiVersion")
		if code := post("admissionregistration.k8s.io/"+path, must(json.Marshal(fields))); code != http.StatusCreated {
			b.Errorf("%s: HTTP %d", object, code)
		}
	}
	for _, object := range must(manifest.Read(b.Context(), target)) {
		if plural := strings.ToLower(strings.Replace(object.Kind+"s", "Policys", "Policies", 1)); strings.HasPrefix(plural, "mutatingadmission") {
			install("v1beta1/"+plural, object)
		} else if strings.HasPrefix(plural, "validatingadmission") {
			install("v1/"+plural, object)
		}
	}
	holds := func(c spec.Case) bool {
		head := jsonval.HeadOf(c.Request.Object)
		plural := strings.ToLower(strings.Replace(head.Kind+"s", "sss", "sses", 1))
		code := post(head.APIVersion+"/"+plural+"?dryRun=All&fieldValidation=Strict", c.Request.Object)
		return code < http.StatusInternalServerError && (code == http.StatusCreated) == (c.Expect == spec.Accepted)
	}
	// A refused NodePool shows that validation is enforced, and that mutation no longer answers 503.
	sentinel := cases[slices.IndexFunc(cases, func(c spec.Case) bool {
		return strings.Contains(c.File, "nodepool/name") && len(c.Errors) == 1 && c.Errors[0].Message != ""
	})]
	for !holds(sentinel) {
		time.Sleep(50 * time.Millisecond)
	}
	var requests errgroup.Group
	requests.SetLimit(2 * runtime.GOMAXPROCS(0))
	for _, c := range cases {
		requests.Go(func() error {
			holds(c)
			return nil
		})
	}
	_ = requests.Wait()
}
